#pragma once

#include "core/devices/backend/device_programs.h"
#include "core/measuring/judging/reference.h"
#include "core/measuring/sweep/screening.h"

namespace ulpscope {

/// Screens in the device's own doubles, so that results never cross to the host.
class DeviceScreener : public Screener {
public:
    DeviceScreener(const ScreenTask& task, DevicePrograms& programs);

    /// Checks the device's estimates against the host's, at inputs from all over the range. Returns inputs at which
    /// they disagree, or nothing if they can be trusted.
    std::optional<Row> audit(const Reference& reference);
    void screen(std::size_t first, std::size_t count, const Deliver& deliver) override;

    /// The probe kernel's own time for each value screened so far.
    std::optional<Seconds> timePerValue() const;

private:
    protocol::Launch launchOf(const std::string& kernel, std::uint64_t workItems,
                              std::vector<protocol::Argument> arguments);

    const ScreenTask& m_task;
    DevicePrograms& m_programs;
    std::string m_source;
    Seconds m_probeTime{0};
    std::uint64_t m_screened = 0;
};

} // namespace ulpscope
