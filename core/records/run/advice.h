#pragma once

#include "core/records/launch/launch.h"
#include "core/records/probe/probe.h"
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
    std::optional<double> error; ///< The worst; nothing if it failed, or gave NaN or infinity for a number.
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
    bool mayDeleteTest = false; ///< The formula tests for NaN or infinity, which `options` assume away.
    std::string oldSentence;
    std::string worstKernel; ///< Of advice on kernels: the one that has `error`.

    /// Whether the set assumes that no value is NaN or infinite, and `options` do not. Samples cannot vouch for that.
    bool addsFiniteMath(const OptionSet& set) const;
};

/// What advice was asked for, as far as its results do not tell.
struct AdviceRequest {
    std::vector<std::string> suites; ///< Empty for a user's formula.
    std::vector<std::string> probes; ///< Their names; empty for whole suites.
    std::string formula;             ///< Of the first probe.
    std::vector<ScalarType> types;
    Width width{1};
    InputChoices inputs;
    std::string inputFile; ///< Or empty.
    GivenRows::Reading reading;
    OptionSet matchedOptions;
    std::vector<std::string> inputNames; ///< Of the first probe.
    bool canTryEveryInput = false;       ///< It has one input, and an exhaustive sweep takes it.
    SourceChoices choices;
    /// For advice on whole kernels, in place of all the above but the options.
    std::vector<std::string> kernels;
    std::vector<std::string> kernelsLeftOut; ///< None of their launches could be judged.
    std::optional<Launch> outline;           ///< If there was one launch; see outlineOf().

    static AdviceRequest of(std::span<const Probe> probes, Width width);
};

struct Advice : Answer {
    AdviceRequest request;
    Tolerance tolerance;
    std::optional<DeviceId> matched; ///< The device whose bits were sought, in place of a tolerance.
    std::uint64_t inputCount = 0;    ///< Over all the probes.
    std::vector<DeviceAdvice> results;
};

} // namespace ulpscope
