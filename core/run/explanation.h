#pragma once

#include "core/driver/device.h"
#include "core/driver/device_failure.h"
#include "core/measure/figures.h"
#include "core/probe/input_point.h"
#include "core/spec/option_set.h"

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
    bool isRecommended = false; ///< At most one is, and only if it is better.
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

/// A number that a person saw somewhere.
struct Sighting {
    std::string text;
    bool isRounding = false;
    std::string sentence;
};

/// One input of a formula, explained.
struct Explanation {
    InputPoint point;
    std::vector<LaneValue> result;
    std::vector<ExplainedStep> steps; ///< In order of evaluation.
    std::vector<HazardFound> hazards;
    std::optional<Sighting> observed;
    std::vector<Device> devices;
    std::vector<DeviceAnswer> answers;
    std::string sentence; ///< What it comes to.
    std::string remedy;   ///< What to change, as measured; empty if nothing tried was better.
    RulesRevision rules;  ///< What its verdicts were judged by.

    const Device& operator[](const DeviceId& id) const { return deviceWithId(devices, id); }
};

} // namespace ulpscope
