#pragma once

#include "core/measure/assessment.h"
#include "core/run/explanation.h"

namespace ulpscope {

struct Tolerance {
    Metric metric = Metric::Scaled; ///< Scaled or Ulp.
    double limit = GradeThresholds::of(ScalarType::Float).degraded;
};

/// One option set, as it measured over all the probes.
struct TriedOptions {
    OptionSet options;
    Status status = Status::Ok;
    std::optional<double> error; ///< The worst; nothing if it failed, or lost a number.
    bool isWithinTolerance = false;
    std::optional<double> relativeTime;     ///< Against the set that was asked about.
    std::optional<std::uint64_t> differing; ///< In a match, on how many inputs its bits are not the other device's.
};

/// What to build with on one device, in place of one option set.
struct DeviceAdvice {
    DeviceId device;
    OptionSet options;
    Status status = Status::Ok;
    std::string message;
    std::optional<double> error;
    bool isWithinTolerance = false;
    /// A smallest subset of `options` that still breaks the tolerance. Empty also if it is broken without any.
    std::vector<std::string> culprits;
    /// The fastest set that keeps the tolerance; in a match, the closest.
    std::optional<TriedOptions> recommended;
    std::vector<TriedOptions> tried;
    std::vector<TriedRemedy> remedies;
    std::string anselSetting; ///< Only for the quick suite.
    std::string sentence;
};

struct Advice {
    std::string subject; ///< The formula, or as in "the quick suite".
    Tolerance tolerance;
    std::optional<DeviceId> matched; ///< The device whose bits were sought, in place of a tolerance.
    std::uint64_t inputCount = 0;    ///< Over all the probes.
    std::vector<Device> devices;
    std::vector<DeviceAdvice> results;

    const Device& operator[](const DeviceId& id) const { return deviceWithId(devices, id); }
};

} // namespace ulpscope
