#include "core/measuring/runner/progress_meter.h"

namespace ulpscope {

void ProgressMeter::finishCell(const DeviceId& device, std::optional<Seconds> work)
{
    ++m_done;
    if (work) {
        Share& share = m_devices[device];
        share = {share.expected, share.done + 1, share.spent + *work};
    }
}

void ProgressMeter::advanceCell(const DeviceId& device, double fraction, Seconds soFar)
{
    m_devices[device].partDone = fraction;
    m_devices[device].partSpent = soFar;
}

Progress ProgressMeter::progress(std::string activity) const
{
    // The first cell pays for starting the driver and for a whole batch's build, so it says little of the rest.
    constexpr double enoughToTell = 0.04;
    Progress progress{m_done, m_cells, 1, Seconds(0), std::move(activity)};
    double done = 0;
    double expected = 0;
    for (const auto& [device, share] : m_devices) {
        const double own = static_cast<double>(share.done) + share.partDone;
        const auto all = static_cast<double>(share.expected);
        done += own;
        expected += all;
        if (own < enoughToTell * all && share.spent < std::chrono::seconds(10)) {
            progress.timeLeft.reset();
        } else if (progress.timeLeft && own > 0) {
            progress.timeLeft = std::max(*progress.timeLeft, (share.spent + share.partSpent) * (all - own) / own);
        }
    }
    progress.fraction = expected > 0 ? done / expected : 1;
    return progress;
}

} // namespace ulpscope
