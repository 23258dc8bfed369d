#pragma once

#include "core/records/run/explanation.h"
#include "core/records/run/launches.h"

namespace ulpscope {

/// A device under an option set, strict IEEE arithmetic, or outputs that were recorded or saved.
struct BlameSide {
    DeviceId device;
    OptionSet options;
    bool isOfPort = false;
    /// For outputs whose device is not here: one that gives the same bits under `options`, and is rerun in its place.
    std::optional<DeviceId> standIn;

    bool operator==(const BlameSide&) const = default;
};

/// A line where the difference starts.
struct GuiltyLine {
    SourceLine line;
    bool isOfPort = false;
    std::vector<std::string> operations; ///< Those that are enough, as preprocessed text; empty if it was not narrowed.
    Cause cause = Cause::Unexplained;
    /// The options of A and B under which the line no longer matters. Nothing if the cause shows in its operations:
    /// they must be correctly rounded, and isolating them is not enough.
    std::optional<std::array<OptionSet, 2>> curingOptions;
    std::optional<Scalar> flushed;     ///< The first subnormal that one side takes for zero.
    std::optional<InputPoint> formula; ///< The expression around the first operation, with operands that A really had.
};

/// What one statement gave, the last time that a work-item ran it or when it first gave NaN or infinity.
struct TracedStatement {
    SourceLine line;
    std::string label;
    std::size_t pass = 1; ///< Which time that was, from 1.
    std::size_t passes = 1;
    Row a;
    Row b; ///< Empty where that side did not get there, or could not be watched.
    Row reference;
};

/// How one value of an output was computed by the work-item that wrote it.
struct ElementTrace {
    std::size_t output = 0;
    std::uint64_t index = 0;
    std::string name; ///< As in "out[99]".
    std::optional<Scalar> a;
    std::optional<Scalar> b;
    std::optional<Scalar> reference;
    WorkSize workItem;
    std::vector<TracedStatement> statements; ///< Empty if no work-item was found to write it.
    bool watchingChangedA = false;
    bool watchingChangedB = false;
};

/// A statement whose value is much further off than any before it.
struct Growth {
    SourceLine line;
    double before = 0; ///< Relative gaps.
    double after = 0;
    bool isOfError = false; ///< Against the reference, rather than between A and B.
};

/// Other options or another source, as it measured on both sides.
struct KernelFix {
    enum class Kind : std::uint8_t {
        Options,
        PreciseFunction,
        ExplicitFma,
        NoFusing,
        Volatile,
        Saturation,
        FunctionInDouble,
        VariablesInDouble,
        Rewrite,
        Identical
    };

    Kind kind = Kind::Options;
    std::vector<SourceLine> lines; ///< That it changes.
    std::vector<std::string>
        names; ///< The functions or variables that it brings in or changes; for a rewrite, the code.
    std::array<OptionSet, 2> options; ///< Of A and B.
    std::string patch;                ///< A unified diff for `patch -p0` in the source's folder; empty for options.

    Status status = Status::Ok;
    std::string message;
    Distance difference;                ///< Between A and B. Strict IEEE arithmetic follows the patched source.
    std::optional<double> error;        ///< Of the worse side, against the reference of the original source.
    std::optional<double> relativeTime; ///< Of A.
};

constexpr auto enumNames(KernelFix::Kind)
{
    return std::array{"options",    "precise-function",   "explicit-fma",        "no-fusing", "volatile",
                      "saturation", "function-in-double", "variables-in-double", "rewrite",   "identical"};
}

enum class FixGoal : std::uint8_t { Closest, Identical };

constexpr auto enumNames(FixGoal)
{
    return std::array{"closest", "identical"};
}

/// Why two sides of a launch differ, down to the line, and what to change.
struct Blame : Answer {
    enum class Outcome : std::uint8_t { Found, NoDifference, Defect, Unexplained };
    /// What kept the search from a line.
    enum class Obstacle : std::uint8_t {
        None,
        NotMeasured, ///< A side has no result; see `status`.
        NotRepeatable,
        NotRerunnable,   ///< No device here gives the recorded bits.
        GoneWhenRebuilt, ///< The preprocessed source does not show the difference.
        SurvivesStrictness,
        TrialFailed, ///< See `message`.
    };

    std::size_t launchIndex = 0;
    Launch launch; ///< Without its storage.
    std::shared_ptr<const KernelSource> portSource;
    std::string portKernel;
    std::array<BlameSide, 2> sides;
    FixGoal goal = FixGoal::Closest;
    bool wantsPatch = false; ///< Only a fix in the source may be recommended.

    Outcome outcome = Outcome::Unexplained;
    Obstacle obstacle = Obstacle::None;
    Status status = Status::Ok;
    std::string message;
    ScalarType outputType = ScalarType::Float;
    Distance difference;
    std::optional<Distance> remaining; ///< With the guilty lines strict; if there are none, with every line strict.
    std::array<std::optional<double>, 2> errors; ///< Against the reference.
    std::size_t trials = 0;
    Seconds lineTime{0};   ///< Until the lines were known.
    Seconds searchTime{0}; ///< Until their operations and causes were too.

    std::vector<GuiltyLine> lines;
    /// The functions that strictness leaves to the device, such as an image's filter.
    std::vector<std::string> unruledFunctions;
    DefectCheck check;
    std::optional<Growth> growth;
    std::optional<SourceLine> firstNonFinite;
    std::optional<ElementTrace> element;
    std::vector<KernelFix> fixes;

    const KernelSource& sourceOf(bool isOfPort) const { return isOfPort ? *portSource : *launch.source; }
    /// The best of the fixes that measured well for a goal; null if none did.
    const KernelFix* recommendedFix(FixGoal wanted, bool needsPatch) const;
    const KernelFix* recommendedFix() const { return recommendedFix(goal, wantsPatch); }
};

constexpr auto enumNames(Blame::Outcome)
{
    return std::array{"found", "no-difference", "defect", "unexplained"};
}

constexpr auto enumNames(Blame::Obstacle)
{
    return std::array{"none",           "not-measured",      "not-repeatable",
                      "not-rerunnable", "gone-when-rebuilt", "survives-strictness",
                      "trial-failed"};
}

} // namespace ulpscope
