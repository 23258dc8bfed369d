// How the judge puts a broken rule into words.
#include "core/math/spec/judge.h"

#include "core/basics/number/scalar_text.h"
#include "core/math/spec/direct_rule.h"

#include <fmt/core.h>

namespace ulpscope {

std::string Judge::brokenRule(Sample inputs, Scalar result, std::size_t output, const Exact& exact) const
{
    if (m_direct) {
        return m_direct->demand(inputs.front(), result);
    }
    const Ruling found = ruling(inputs, result, output, exact);
    const Limit limit = limitAt(inputs, output, exact.value);
    const std::string required = decimalText(Scalar::rounded(result.type(), exact.value, m_rules.rounding()));
    if (found.outcome == Outcome::Flushed) {
        return "a subnormal was flushed to zero, although the device claims to keep them and no option permits it";
    }
    if (is("ilogb") && !exact.hasValue()) {
        return "the specification prescribes the device's own FP_ILOGB0 for zero and FP_ILOGBNAN for NaN";
    }
    if (found.outcome == Outcome::WrongSpecial && result.value() == 0 && limit.kind >= Limit::Kind::FusedOrNot) {
        return "the zero has the wrong sign";
    }
    if (found.outcome == Outcome::WrongSpecial || !std::isfinite(exact.value) || !isFloating(result.type())) {
        const bool isPlusZero = required == "0" && isFloating(result.type());
        return fmt::format("the specification prescribes {}{}", isPlusZero ? "+" : "", required);
    }
    switch (limit.kind) {
    case Limit::Kind::FusedOrNot: return "the result must be a*b+c rounded either once or twice, and is neither";
    case Limit::Kind::NotFused: return "with contraction off, the product and the sum must each be rounded";
    case Limit::Kind::CorrectlyRounded: return fmt::format("the result must be correctly rounded, to {}", required);
    default: break;
    }
    if (found.outcome != Outcome::Measured || limit.bound == 0) {
        return fmt::format("the result should be {} (limit: {})", required, limit.text());
    }
    const bool isAbsolute = limit.kind == Limit::Kind::Absolute;
    return fmt::format("that is {:.4g}{} from the exact value, about {}, and the limit is {}",
                       isAbsolute ? found.error : found.error / found.ulp, isAbsolute ? "" : " ULP", required,
                       limit.text());
}

} // namespace ulpscope
