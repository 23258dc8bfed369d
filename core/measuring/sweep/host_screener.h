#pragma once

#include "core/measuring/sweep/bin_screen.h"

namespace ulpscope {

/// Screens on all the host's cores, while the device runs the next inputs.
class HostScreener : public Screener {
public:
    HostScreener(const ScreenTask& task, Backend& backend, std::stop_token stop)
        : m_task(task), m_backend(backend), m_stop(std::move(stop))
    {
    }

    void screen(std::size_t first, std::size_t count, const Deliver& deliver) override;
    /// Runs the bins again, and fills in the list for each.
    void shortlist(std::map<std::size_t, Shortlist>& lists);

private:
    /// Calls `work` for each number below `count`, with a BinScreen that no other thread is using.
    void onAllCores(std::size_t count, const std::function<void(BinScreen&, std::size_t)>& work);

    const ScreenTask& m_task;
    Backend& m_backend;
    std::stop_token m_stop;
    std::vector<std::optional<BinScreen>> m_screens;
};

} // namespace ulpscope
