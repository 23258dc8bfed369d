#pragma once

#include "core/records/run/explanation.h"
#include "core/records/run/run.h"

namespace ulpscope {

/// A device under an option set.
struct Subject {
    Device device;
    OptionSet options;
    /// What a run holds for it, lane by lane; empty if the kernel stored nothing. If the device is not here, this is
    /// explained by models alone.
    std::optional<Row> recorded;
};

struct Question {
    InputPoint point;
    std::vector<Subject> subjects;
    std::string observed; ///< A number that a person saw, as typed; or empty.
    bool triesRemedies = true;
    Seconds timeout = usualTimeout;
    /// Sets that `observed` may have come from, besides those of the subjects.
    std::vector<OptionSet> optionSets;
};

/// Every device under every option set that applies to it.
std::vector<Subject> subjectsOf(const std::vector<Device>& devices, const std::vector<OptionSet>& optionSets);
/// Each once, in order.
std::vector<Device> devicesOf(const std::vector<Subject>& subjects);

} // namespace ulpscope
