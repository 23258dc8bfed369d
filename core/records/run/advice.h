#pragma once

#include "core/records/run/explanation.h"

namespace ulpscope {

struct Tolerance {
    Metric metric = Metric::Scaled; ///< Scaled or Ulp.
    double limit = GradeThresholds::of(ScalarType::Float).degraded;
    bool isDefault = false; ///< None was given, so it is the error above which the result's type is degraded.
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
    /// A set that keeps the tolerance, chosen without regard to time; in a match, the closest.
    std::optional<TriedOptions> recommended;
    /// A set that keeps the tolerance too, and was clearly faster than the recommended one.
    std::optional<TriedOptions> fastest;
    std::vector<TriedOptions> tried;
    std::vector<TriedRemedy> remedies;
    std::string sentence;
};

struct Advice {
    std::string subject; ///< The formula, or as in "the quick suite".
    Tolerance tolerance;
    std::optional<DeviceId> matched; ///< The device whose bits were sought, in place of a tolerance.
    std::uint64_t inputCount = 0;    ///< Over all the probes.
    std::vector<Device> devices;
    std::vector<DeviceAdvice> results;
    std::string suite; ///< The suite that the subject is, or is a part of; or empty.

    const Device& operator[](const DeviceId& id) const { return deviceWithId(devices, id); }
};

} // namespace ulpscope
