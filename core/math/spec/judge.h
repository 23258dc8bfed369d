#pragma once

#include "core/basics/number/column.h"
#include "core/math/reference/estimator.h"
#include "core/math/reference/exact.h"
#include "core/math/spec/rules.h"

#include <memory>

namespace ulpscope {

/// Where no limit applies, a result this close to a value counts as that value, in telling flushes and overflows apart.
inline constexpr Limit nominalLimit{Limit::Kind::Ulp, 16};

/// An estimated error is good enough to chart and rank if it is known this well.
inline constexpr double acceptedDoubtInUlp = 0.04;
inline constexpr double acceptedRelativeDoubt = 0.01;

/// What became of one result. Only a Measured one has an error that counts towards the maxima.
enum class Outcome : std::uint8_t {
    Undefined, ///< The specification gives this input no result.
    Measured,
    Undecided,
    Flushed,
    WrongSpecial,  ///< The wrong zero, or not the exact value where one is prescribed.
    WrongInfinite, ///< Infinite where the exact value is not, or the reverse.
    WrongNan,      ///< NaN where the exact value is not, or the reverse.
    Unwritten,
};

constexpr auto enumNames(Outcome)
{
    return std::array{"undefined",           "measured",       "undecided", "flushed",
                      "wrong-special-value", "wrong-infinity", "wrong-nan", "unwritten"};
}

/// What the specification says of one result.
enum class Conformance : std::uint8_t {
    Unjudged,
    Passes,
    Excused, ///< Beyond the relaxed limit, where the device may use a derived formula instead.
    Violates,
};

struct Ruling {
    Outcome outcome = Outcome::Measured;
    Conformance conformance = Conformance::Unjudged;
    Wide error = 0; ///< |result - exact|, if both are numbers.
    Wide ulp = 1;
    Wide doubt = 0; ///< How far the true error may lie from `error`; 0 once it is certified.
};

/// Bounds on an exact value, with the sizes of an ULP at the ends nearer to and farther from zero.
struct Estimate {
    Bounds<Wide> bounds;
    double smallUlp = 0;
    double largeUlp = 0;

    static Estimate of(Bounds<Wide> bounds, ScalarType type);
};

class DirectRule;

/// Applies the rules to the results of one cell.
class Judge {
public:
    using Sample = std::span<const Scalar>;

    Judge(const Formula& formula, Width width, const Claims& claims, const OptionSet& options);

    const Rules& rules() const { return m_rules; }
    const Calculation& calculation() const { return m_calculation; }
    bool isSoleBuiltin() const { return m_builtin != nullptr; }
    /// The one conversion that the formula is, if it is.
    const std::optional<Conversion>& conversion() const { return m_conversion; }
    const ImageAccess* image() const { return m_image; }
    bool hasLimit() const;
    /// Whether another judge of the same formula rules alike on every result that was written.
    bool rulesAlike(const Judge& other) const;

    /// How results stand whose inputs and exact values are ordinary numbers, if one limit covers them all.
    struct OrdinaryRule {
        double belowUlps; ///< It holds for errors below this.
        Conformance conformance;
    };
    std::optional<OrdinaryRule> ordinaryRule() const;
    /// Whether no rule singles the value out, as they do zero, one, subnormals, infinities and NaN.
    static bool isOrdinary(Scalar value);
    /// Evaluates to nonzero at the inputs for which a sweep must pass over the output. Nothing, if there are none.
    std::optional<Calculation> undefinedInputs(std::size_t output) const;

    /// The ruling if the estimate leaves no doubt about it. It never finds a violation.
    std::optional<Ruling> quickRuling(Sample inputs, Scalar result, std::size_t output, const Estimate& estimate) const;
    Ruling ruling(Sample inputs, Scalar result, std::size_t output, const Exact& exact) const;
    /// The same, for a conversion or an image, which need no exact value.
    Ruling directRuling(Scalar input, Scalar result) const;
    /// A kernel must store something, whatever its accuracy, unless the options or C leave the case undefined.
    Conformance conformanceOfNoResult(Sample inputs, const Exact& exact) const;

    /// The limit at an input, also where a waiver leaves it as information only.
    Limit limitAt(Sample inputs, std::size_t output, Wide exact) const;
    /// The rule that a violating result breaks, as the end of a sentence.
    std::string brokenRule(Sample inputs, Scalar result, std::size_t output, const Exact& exact) const;

private:
    enum class Fault : std::uint8_t { None, Nan, Infinity, SignOfZero, PrescribedValue, TooFar };

    RuleContext contextOf(Sample inputs, Wide exact) const;
    Limit limitIn(const RuleContext& context, std::size_t output) const;
    bool isPrescribedZero(const RuleContext& context, ScalarType type, const Exact& exact) const;
    bool isWaivedEdgeCase(const RuleContext& context, ScalarType type, const Exact& exact) const;
    bool isUndefined(const RuleContext& context, std::size_t output) const;
    bool isBound(const RuleContext& context, Sample inputs, std::size_t output) const;
    Fault faultOf(Sample inputs, Scalar result, std::size_t output, const Exact& exact, bool zeroIsFree) const;
    bool meets(const Limit& limit, Scalar result, const Exact& exact) const;
    bool matchesTwoRoundings(const RuleContext& context, Scalar result) const;
    std::optional<bool> matchesIntegerRule(const RuleContext& context, Scalar result, std::size_t output,
                                           const Exact& exact) const;
    bool isFlushedResult(Sample inputs, Scalar result, std::size_t output, const Exact& exact) const;
    bool hasFlushedInputs(Sample inputs, Scalar result, std::size_t output) const;
    bool is(std::string_view name) const { return m_builtin && m_builtin->name == name; }

    Calculation m_calculation;
    ScalarType m_type;
    std::size_t m_lanes;
    const Builtin* m_builtin = nullptr;
    std::vector<Node> m_arguments;
    std::optional<Conversion> m_conversion;
    const ImageAccess* m_image;
    std::shared_ptr<const DirectRule> m_direct;
    Rules m_rules;
    Limit m_constantLimit;
    bool m_isUnlimited;
    bool m_isBoundByOpenCl;
    bool m_hasSpecialConstant = false; ///< As the 0 of pow(x, 0), which prescribes the result at every input.
};

} // namespace ulpscope
