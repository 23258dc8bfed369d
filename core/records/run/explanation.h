#pragma once

#include "core/math/spec/option_set.h"
#include "core/records/probe/input_point.h"
#include "core/records/run/device.h"
#include "core/records/run/device_failure.h"
#include "core/records/run/figures.h"

namespace ulpscope {

/// Why IEEE arithmetic differs from what was meant.
enum class Hazard : std::uint8_t { Cancellation, Overflow, Underflow, Representation, DoubleLiteral };

/// Why a device differs from IEEE arithmetic.
enum class Cause : std::uint8_t {
    None,
    Contraction,
    Reassociation,
    Flush,
    ApproximateBuiltin,
    ApproximateDivide,
    FiniteMath,
    SignedZero,
    ConversionOverflow,
    LiteralPrecision,
    LaneInterference,
    Unwritten,
    Unexplained,
};

constexpr auto enumNames(Hazard)
{
    return std::array{"cancellation", "overflow", "underflow", "representation", "double-literal"};
}

constexpr auto enumNames(Cause)
{
    return std::array{"none",
                      "contraction",
                      "reassociation",
                      "flush",
                      "approximate-builtin",
                      "approximate-divide",
                      "finite-math",
                      "signed-zero",
                      "conversion-overflow",
                      "literal-precision",
                      "lane-interference",
                      "unwritten",
                      "unexplained"};
}

/// The references of one step in one lane.
struct LaneValue {
    std::optional<std::string> exact;    ///< To 20 digits; nothing where no real value exists.
    std::optional<std::string> intended; ///< From the decimals as typed, where that is another value.
    std::optional<Scalar> ieee;          ///< Nothing where C leaves it open, as for (int)3e9f.
    std::optional<Ulps> error;           ///< Of the IEEE value.
};

struct ExplainedStep {
    std::string text;
    SourceSpan span;
    ScalarType type = ScalarType::Float;
    std::vector<LaneValue> lanes;
    std::string loss; ///< A sentence, if accuracy is lost here.
};

struct HazardFound {
    Hazard hazard = Hazard::Cancellation;
    std::string sentence;
};

/// A nearby input at which a remedy does worse than the formula as it was written.
struct Counterexample {
    std::vector<InputValue> inputs; ///< For each input of the formula as it was written.
    Row results;
    Row resultsAsWritten;
};

/// Another way to write or build a formula, as it measured on one device.
struct TriedRemedy {
    std::string title; ///< As in "Use expm1".
    std::string formula;
    ScalarType type = ScalarType::Float;
    OptionSet options;
    Row results; ///< Lane by lane, if it was tried at one input.
    /// At one input, in ULP from what was meant; over a range, in the measure of the tolerance. Nothing if a result was
    /// lost or undefined.
    std::optional<double> error;
    std::optional<double> relativeTime; ///< Against the formula as written; only over a range.
    bool isBetter = false;
    bool isRecommended = false;            ///< At most one is, and only if it is better.
    std::optional<Counterexample> worseAt; ///< Why it is not better, although it is at the input that was asked about.
};

/// What one device gave under one option set, and why.
struct DeviceAnswer {
    DeviceId device;
    OptionSet options;
    Status status = Status::Ok;
    std::string message; ///< Why it failed, or a remark on how it ran.
    Row results;         ///< Lane by lane; empty if it failed or stored nothing.
    std::vector<std::optional<Ulps>> errors;
    std::optional<Row> singleResults; ///< If a launch of one work-item gives other bits than a launch of many.
    Verdict verdict = Verdict::Unspecified;
    std::string reason;
    Cause cause = Cause::None;
    std::string evidence; ///< A sentence that says how the cause is known.
    std::vector<TriedRemedy> remedies;
};

/// What accounts for a number that a person saw, from the most ordinary to the least. Up to Sensitivity, it is
/// rounding.
enum class Origin : std::uint8_t {
    Ieee,
    StepLimits,
    Device, ///< One that ran here, and gave it for a reason that breaks no rule.
    WiderType,
    NarrowerType,
    TowardZero,
    FastPow, ///< CUDA's goes through a logarithm, and so gives NaN for a negative base.
    Options,
    UnlimitedStep,
    Sensitivity,
    LeftOpen,
    SuspectDevice, ///< One that ran here, and gave it by a violation or for no known reason.
    Unknown,
};

constexpr auto enumNames(Origin)
{
    return std::array{"ieee",        "step-limits",    "device",  "wider-type",     "narrower-type",
                      "toward-zero", "fast-pow",       "options", "unlimited-step", "sensitivity",
                      "left-open",   "suspect-device", "unknown"};
}

/// A number that a person saw somewhere.
struct ObservedValue {
    std::string text;
    bool isRounding = false;
    std::string sentence;
    std::optional<Origin> origin; ///< Formats 1 and 2 do not hold it.
    ScalarType narrowerType = ScalarType::Float;
    OptionSet options; ///< The set that accounts for it.
    std::string step;  ///< The step that has no limit, or the fast pow.
    /// Where rounding does not account for it, what a device that keeps to OpenCL's limits can give.
    Scalar lowest;
    Scalar highest;
    bool mayBeNan = false;
};

/// One input of a formula, explained.
struct Explanation {
    InputPoint point;
    std::vector<LaneValue> result;
    std::vector<ExplainedStep> steps; ///< In order of evaluation.
    std::vector<HazardFound> hazards;
    std::optional<ObservedValue> observed;
    std::vector<Device> devices;
    std::vector<DeviceAnswer> answers;
    std::string sentence;              ///< What it comes to.
    std::string remedy;                ///< What to change, as measured; empty if nothing tried was better.
    RulesRevision rules;               ///< What its verdicts were judged by.
    std::vector<OptionSet> optionSets; ///< Those that were asked about, even if no device here takes them.

    const Device& operator[](const DeviceId& id) const { return deviceWithId(devices, id); }
};

} // namespace ulpscope
