#pragma once

#include "core/measuring/runner/runner.h"

namespace ulpscope {

/// Turns finished cells into a fraction and a time left. Not for several threads at once.
class ProgressMeter {
public:
    explicit ProgressMeter(std::size_t cells) : m_cells(cells) {}

    /// Cells that take no time, such as unsupported ones, are not `work`: they would make the time left too short.
    void expectWork(const DeviceId& device, std::size_t cells) { m_devices[device].expected = cells; }
    void finishCell(const DeviceId& device, std::optional<Seconds> work);
    void advanceCell(const DeviceId& device, double fraction, Seconds soFar);

    Progress progress(std::string activity) const;

private:
    struct Share {
        std::size_t expected = 0;
        std::size_t done = 0;
        Seconds spent{0};
        double partDone = 0;
        Seconds partSpent{0};
    };

    std::size_t m_cells;
    std::size_t m_done = 0;
    std::map<DeviceId, Share> m_devices;
};

} // namespace ulpscope
