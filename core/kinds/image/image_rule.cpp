#include "core/kinds/image/image_rule.h"

#include "core/basics/number/ulp.h"
#include "core/measuring/judging/assessment.h"

#include <fmt/core.h>

#include <algorithm>

namespace ulpscope {
namespace {

using Rule = ImageAccess::Rule;

/// In code steps, from the scaled value before it is rounded, as the conformance suite measures it.
constexpr Wide writeTolerance = 0.6L;

/// With the error from `exact`, if both are numbers.
Ruling measured(Scalar result, Wide exact, bool isAllowed)
{
    Ruling ruling{.conformance = isAllowed ? Conformance::Passes : Conformance::Violates};
    if (result.isFinite() && std::isfinite(exact)) {
        ruling.error = std::fabs(result.value() - exact);
        ruling.ulp = ulpSize(result.type(), exact);
    } else if (!isAllowed) {
        ruling.outcome = result.isNan() != std::isnan(exact) ? Outcome::WrongNan : Outcome::WrongSpecial;
    }
    return ruling;
}

Ruling keptOrFlushed(Scalar input, Scalar result, bool mayFlush)
{
    const bool isFlush = mayFlush && input.isSubnormal() && result.value() == 0;
    Ruling ruling =
        measured(result, input.value(), isFlush || sameResult(result, Scalar::rounded(result.type(), input.value())));
    ruling.outcome = isFlush ? Outcome::Flushed : ruling.outcome;
    return ruling;
}

bool isLawfulFloatRead(Scalar stored, Scalar read)
{
    return stored == read || (stored.isNan() && read.isNan()) || (stored.isSubnormal() && read.value() == 0);
}

Wide normalised(Scalar code)
{
    return std::max(code.value() / highestOf(code.type()), -1.0L);
}

Wide scaledToCodes(Scalar value, ScalarType code)
{
    return value.isNan() ? 0 : std::clamp(value.value() * highestOf(code), lowestOf(code), highestOf(code));
}

class ImageRule : public DirectRule {
public:
    ImageRule(const ImageAccess& access, const Claims& claims, const OptionSet& options)
        : m_rule(access.rule),
          m_keepsBits(access.keepsBits()),
          m_isEmbedded(claims.isEmbeddedProfile),
          m_isAssignment(access.role == ImageAccess::Role::None),
          m_floats(nullptr, ScalarType::Float, claims, options),
          m_doubles(nullptr, ScalarType::Double, claims, options)
    {
    }

    Ruling ruling(Scalar input, Scalar result) const override
    {
        Ruling found = strictRuling(input, result);
        const bool isOtherZero = input.value() == 0 && result.value() == 0;
        if (found.conformance == Conformance::Violates &&
            ((!input.isFinite() && !m_floats.bindsNonFinite()) || (isOtherZero && !m_floats.bindsSignOfZero()))) {
            found.conformance = Conformance::Unjudged;
        }
        return found;
    }

    Limit limit() const override
    {
        switch (m_rule) {
        case Rule::HalfWrite: return {Limit::Kind::Ulp, 1};
        case Rule::NormalisedRead: return {Limit::Kind::Ulp, m_isEmbedded ? 2 : 1.5L};
        case Rule::NormalisedWrite: return {Limit::Kind::Ulp, writeTolerance};
        case Rule::Filter: return {};
        default: return {Limit::Kind::Ulp, 0};
        }
    }

    BrokenRule brokenRule(Scalar) const override { return {.kind = BrokenRule::Kind::OfProbesKind, .limit = limit()}; }

    std::any ownFigures(const Assessment& assessment, const std::stop_token& stop) const override
    {
        const Column& results = assessment.results().values.front();
        const Column& expected =
            (m_keepsBits ? assessment.reference().inputs() : assessment.reference().ieee(stop)).front();
        ImageFigures figures;
        for (std::size_t i = 0; i < results.size(); ++i) {
            figures.mismatches +=
                (m_keepsBits ? results[i] == expected[i] : sameResult(results[i], expected[i])) ? 0 : 1;
        }
        if (m_rule == Rule::Filter) {
            figures.filterWeights = distinctRowsInOrder(assessment.results().values).size();
        }
        return figures;
    }

private:
    Ruling strictRuling(Scalar input, Scalar result) const
    {
        switch (m_rule) {
        case Rule::SameBits:
            // The conformance suite lets a plain assignment change a NaN's bits, and flush where arithmetic may.
            return m_isAssignment
                       ? keptOrFlushed(input, result,
                                       (input.type() == ScalarType::Double ? m_doubles : m_floats).mayFlush())
                       : measured(result, input.value(), result == input);
        case Rule::FloatWords: return floatWords(input, result);
        // Reading a half image follows vload_half, which may flush in the embedded profile.
        case Rule::ExactValue: return keptOrFlushed(input, result, m_isEmbedded);
        case Rule::HalfWrite: return halfWrite(input, result);
        case Rule::NormalisedRead: return normalisedRead(input, result);
        case Rule::NormalisedWrite: return normalisedWrite(input, result);
        case Rule::Filter: break;
        }
        Ruling ruling = measured(result, input.value(), false);
        ruling.conformance = Conformance::Unjudged;
        return ruling;
    }

    static Ruling floatWords(Scalar input, Scalar result)
    {
        bool isLawful = true;
        for (int shift = 0; shift < bitSize(input.type()); shift += 32) {
            const auto word = [&](Scalar value) {
                return Scalar(ScalarType::Float, Bits(value.bits().value >> shift));
            };
            isLawful = isLawful && isLawfulFloatRead(word(input), word(result));
        }
        Ruling ruling = measured(result, input.value(), isLawful);
        if (isLawful && input.isSubnormal() && result.value() == 0) {
            ruling.outcome = Outcome::Flushed;
        }
        return ruling;
    }

    static Ruling halfWrite(Scalar input, Scalar result)
    {
        const Wide value = input.value();
        const bool isRounded = sameResult(result, Scalar::rounded(ScalarType::Half, value)) ||
                               sameResult(result, Scalar::rounded(ScalarType::Half, value, Rounding::TowardZero));
        const bool isFlush = !isRounded && result.value() == 0 && value != 0 &&
                             std::fabs(value) < formatOf(ScalarType::Half).smallestNormal;
        if (isRounded && std::fabs(value) > highestOf(ScalarType::Half)) {
            return {.conformance = Conformance::Passes};
        }
        if (!isRounded && input.isSignallingNan()) {
            return {Outcome::Undefined};
        }
        Ruling ruling = measured(result, value, isRounded || isFlush);
        ruling.outcome = isFlush ? Outcome::Flushed : ruling.outcome;
        return ruling;
    }

    Ruling normalisedRead(Scalar code, Scalar result) const
    {
        const Wide exact = normalised(code);
        const Wide allowed = exact == std::trunc(exact) ? 0 : limit().bound * ulpSize(result.type(), exact);
        return measured(result, exact, std::fabs(result.value() - exact) <= allowed);
    }

    static Ruling normalisedWrite(Scalar input, Scalar code)
    {
        const Wide exact = scaledToCodes(input, code.type());
        const bool isWithin = std::fabs(code.value() - exact) <= writeTolerance;
        // The two lowest signed codes both mean -1, and hardware clamps to either.
        if (!isWithin && exact < -highestOf(code.type()) && code.value() <= -highestOf(code.type())) {
            return {.conformance = Conformance::Passes};
        }
        // Only the preferred method takes NaN to 0, and a tolerance means nothing for it. So it is counted, but is no
        // violation.
        return !isWithin && input.isNan() ? Ruling{Outcome::WrongSpecial} : measured(code, exact, isWithin);
    }

    Rule m_rule;
    bool m_keepsBits;
    bool m_isEmbedded;
    bool m_isAssignment;
    Rules m_floats;
    Rules m_doubles;
};

} // namespace

std::shared_ptr<const DirectRule> imageRule(const ImageAccess& access, const Claims& claims, const OptionSet& options)
{
    return std::make_shared<ImageRule>(access, claims, options);
}

std::string imageDemand(const ImageAccess& access, const Limit& limit, Scalar input, Scalar result)
{
    switch (access.rule) {
    case Rule::FloatWords: return "a float image may change only NaNs and subnormals";
    case Rule::HalfWrite: return "a half image must round to nearest even or toward zero";
    case Rule::NormalisedRead:
        return fmt::format("it must be within {} of {:.9g}, and exact at 0, 1 and -1", limit.text(),
                           static_cast<double>(normalised(input)));
    case Rule::NormalisedWrite:
        return fmt::format("the code must be within {:g} of {:.7g}", static_cast<double>(writeTolerance),
                           static_cast<double>(scaledToCodes(input, result.type())));
    default: return "it must come back unchanged";
    }
}

} // namespace ulpscope
