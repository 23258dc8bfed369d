#pragma once

#include "core/basics/base/stopwatch.h"
#include "core/basics/number/ulp.h"
#include "core/math/spec/ruling.h"
#include "core/records/probe/given_rows.h"
#include "core/records/probe/input_point.h"

#include <any>
#include <optional>
#include <string>
#include <variant>

namespace ulpscope {

enum class Coverage : std::uint8_t { Sampled, Searched, Exhaustive, Partial };
enum class Verdict : std::uint8_t { Unspecified, Conforms, Violates };
enum class Grade : std::uint8_t { Ok, Degraded, Broken };

constexpr auto enumNames(Coverage)
{
    return std::array{"sampled", "searched", "exhaustive", "partial"};
}

constexpr auto enumNames(Verdict)
{
    return std::array{"unspecified", "conforms", "violates"};
}

constexpr auto enumNames(Grade)
{
    return std::array{"ok", "degraded", "broken"};
}

enum class Metric : std::uint8_t { Scaled, Ulp, Relative, Absolute };

constexpr auto enumNames(Metric)
{
    return std::array{"scaled", "ulp", "relative", "absolute"};
}

/// How a result or a cell differs from an earlier one, in the order in which changes are listed.
enum class Change : std::uint8_t { Worse, Better, Different, Removed, Added };

constexpr auto enumNames(Change)
{
    return std::array{"worse", "better", "different", "removed", "added"};
}

/// Goes up whenever a verdict or a grade can come out otherwise for the same results, so that older runs are judged
/// again.
using RulesRevision = Strong<int, struct RulesTag>;
inline constexpr RulesRevision currentRules(1);

/// The scaled errors above which a cell is degraded, and broken.
struct GradeThresholds {
    double degraded;
    double broken;

    /// A half is up to 5e-4 off when it is correctly rounded, and a double that is only as good as a float is degraded.
    static constexpr GradeThresholds of(ScalarType type)
    {
        return type == ScalarType::Half ? GradeThresholds{1e-2, 1e-1}
                                        : GradeThresholds{type == ScalarType::Double ? 1e-9 : 1e-4, 1e-2};
    }
    Grade gradeOf(double scaledError) const
    {
        return scaledError > broken ? Grade::Broken : scaledError > degraded ? Grade::Degraded : Grade::Ok;
    }
};

/// Equal for two cells that gave the same results on the same inputs. All NaNs count as one.
using Fingerprint = Strong<std::uint64_t, struct FingerprintTag>;

/// One sample that backs a figure or a verdict.
struct Witness {
    Row inputs;
    Row results;
    std::size_t output = 0;
    /// The inputs of every lane of its work-item, if those are other samples: one lane can spoil another.
    std::vector<Row> lanes;
    std::size_t lane = 0;
    std::optional<FileLine> line;

    /// What its work-item computed.
    InputPoint pointOf(const Formula& formula, Width width) const
    {
        return InputPoint::ofSamples(formula, width, lanes.empty() ? std::span(&inputs, 1) : std::span(lanes));
    }
    bool operator==(const Witness&) const = default;
};

/// One step of a compound formula that, run as a kernel of its own, accounts for the device's result for the whole.
struct StepEvidence {
    std::string text; ///< As it stands in the formula.
    InputPoint alone;
    Row results; ///< Lane by lane.
};

struct NotMeasured {
    bool operator==(const NotMeasured&) const = default;
};

struct NoLimit {
    /// There is a relaxed limit, and errors exceed it, but the device may use a derived formula instead.
    bool allowsDerivedForm = false;

    bool operator==(const NoLimit&) const = default;
};

struct WithinLimit {
    Limit limit; ///< Of kind None if it varies with the input.
    bool hasUnjudgedInputs = false;
    bool bindsNonFinite = true;

    bool operator==(const WithinLimit&) const = default;
};

/// The rule that Figures::guiltyStep breaks.
struct BrokenByStep {
    Row results;       ///< Of the whole formula, lane by lane.
    Witness stepProof; ///< Of the step as a kernel of its own.
    BrokenRule rule;

    bool operator==(const BrokenByStep&) const = default;
};

/// Runs of formats 1 and 2 hold only a sentence.
using StoredSentence = Strong<std::string, struct SentenceTag>;

/// What a verdict rests on. reasonText() words it.
struct Reason : std::variant<NotMeasured, Waiver, NoLimit, WithinLimit, BrokenRule, BrokenByStep, StoredSentence> {
    using variant::variant;
};

/// The samples that are left out of the largest error, by cause.
struct Counts {
    std::uint64_t flushed = 0;
    std::uint64_t specialMismatches = 0;
    std::uint64_t unwritten = 0;
    std::uint64_t undecided = 0;
    std::uint64_t undefined = 0;

    Counts& operator+=(const Counts& more)
    {
        flushed += more.flushed;
        specialMismatches += more.specialMismatches;
        unwritten += more.unwritten;
        undecided += more.undecided;
        undefined += more.undefined;
        return *this;
    }
    bool operator==(const Counts&) const = default;
};

/// What a measured cell comes to. Every error here is certified.
struct Figures {
    Coverage coverage = Coverage::Sampled;
    std::uint64_t count = 0;
    Counts excluded;
    Fingerprint fingerprint;

    std::optional<Ulps> maxUlp;
    std::optional<Witness> worst;

    /// These exist only for a finite range.
    std::optional<double> scale;
    std::optional<double> scaledError;
    std::optional<double> ieeeScaledError;
    std::optional<Witness> worstScaled; ///< Also without one, if isBrokenUnlikeIeee().

    /// Without a finite range, only a compound formula has one, and only if it is broken.
    std::optional<Grade> grade;
    std::optional<Witness> nonFiniteWitness; ///< A NaN, infinite or unwritten result where the exact value is ordinary.
    bool ieeeIsNonFiniteToo = false;         ///< At every input where the device does.
    /// How many inputs give such a result, and how many have no real value. Nothing unless every result was kept.
    std::optional<std::uint64_t> nonFinite;
    std::optional<std::uint64_t> outsideDomain;

    Verdict verdict = Verdict::Unspecified;
    Reason reason;
    std::optional<Witness> proof;
    std::optional<StepEvidence> guiltyStep; ///< What a compound formula's violation rests on.

    std::optional<Seconds> timePerValue;

    /// Figures that only one kind of probe has, in a type of that kind's folder.
    std::any own;
    /// A compound formula without a finite range was checked on moderate inputs; see compareOnModerateInputs().
    bool isComparedWithIeee = false;

    /// Null if the cell has none of that type.
    template <typename Own>
    const Own* ownAs() const
    {
        return std::any_cast<Own>(&own);
    }
    /// Whether a strict device would be about as wrong, so that the formula is to blame.
    bool isFormulasFault() const
    {
        return !isBrokenUnlikeIeee() && (nonFiniteWitness ? ieeeIsNonFiniteToo : scaledError.has_value()) &&
               scaledError.value_or(0) <= 4 * ieeeScaledError.value_or(0);
    }
    bool isBrokenUnlikeIeee() const { return isComparedWithIeee && worstScaled; }
    bool isBrokenByNonFinite() const { return nonFiniteWitness && grade; }
    bool isProblem() const { return verdict == Verdict::Violates || grade > Grade::Ok; }
};

} // namespace ulpscope
