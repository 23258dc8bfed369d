#pragma once

#include "core/basics/number/ulp.h"
#include "core/math/spec/option_set.h"
#include "core/records/probe/input_point.h"
#include "core/records/run/answer.h"
#include "core/records/run/device_failure.h"

namespace ulpscope {

/// A value for each repetition.
struct Trajectory {
    Row values;
    /// From the same repetitions in real arithmetic. Nothing where that has no value, or can no longer be pinned down.
    std::vector<std::optional<Ulps>> errors;
};

struct DeviceDrift {
    DeviceId device;
    OptionSet options;
    Status status = Status::Ok;
    std::string message;                                ///< Why it failed.
    Trajectory trajectory;                              ///< It ends early if the device failed.
    std::optional<std::size_t> firstDifference;         ///< The first repetition, from 1, whose result is not IEEE's.
    std::optional<std::vector<InputValue>> unwrittenAt; ///< The inputs at which the kernel stored no result.
};

/// A formula whose result is fed back into its inputs.
struct Drift : Answer {
    InputPoint start;
    std::vector<std::size_t> fedInputs; ///< The trajectories are those of the first.
    /// The inputs that begin each repetition with the value that the text assigned to them in the last.
    std::vector<std::size_t> carriedInputs;
    std::size_t repetitions = 0; ///< As asked for. IEEE's trajectory ends sooner where it has no value.
    Trajectory ieee;
    std::vector<DeviceDrift> results;
    std::string oldSentence;

    const Port& followedInput() const { return start.formula.inputs.at(fedInputs.at(0)); }
};

} // namespace ulpscope
