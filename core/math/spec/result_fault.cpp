#include "core/math/spec/result_fault.h"

#include "core/basics/number/ulp.h"
#include "core/math/formula/parser.h"

#include <climits>

namespace ulpscope {
namespace {

bool meets(const FormulaRules& rules, const Limit& limit, Scalar result, const Exact& exact)
{
    const ScalarType type = result.type();
    if (result.value() == Scalar::rounded(type, exact.value, rules.rounding()).value()) {
        return true;
    }
    const Wide error = distanceFrom(exact, result);
    switch (limit.kind) {
    case Limit::Kind::Ulp:
        return error <= limit.bound * ulpSize(type, exact.value) || result == Scalar::rounded(type, exact.value);
    case Limit::Kind::Absolute: return error <= limit.bound;
    // Of the functions that round, this alone is not said to follow a default mode of toward zero.
    case Limit::Kind::CorrectlyRounded: return rules.is("ldexp") && result == Scalar::rounded(type, exact.value);
    default: return false;
    }
}

bool matchesTwoRoundings(const FormulaRules& rules, const RuleContext& context, Scalar result)
{
    static const Calculation multiply = lower(parseFormula("x * y", ScalarType::Double), Width(1));
    static const Calculation add = lower(parseFormula("x + y", ScalarType::Double), Width(1));
    const auto rounded = [&](const Calculation& operation, Wide x, Wide y) {
        return Scalar::rounded(rules.type(), exactValue(operation, std::array{x, y}).value, rules.rounding());
    };
    const auto [x, y, z] = context.arguments;
    const Wide product = rounded(multiply, x, y).value();
    const Scalar sum = rounded(add, product, z);
    if (sameResult(result, sum)) {
        return true;
    }
    // Half arithmetic may be carried out in float, which holds the product exactly.
    if (rules.type() == ScalarType::Half) {
        const Scalar inFloat = Scalar::rounded(ScalarType::Float, exactValue(add, std::array{x * y, z}).value);
        if (sameResult(result, Scalar::rounded(rules.type(), inFloat.value(), rules.rounding()))) {
            return true;
        }
    }
    const bool productMayFlush = std::fabs(x * y) < formatOf(rules.type()).smallestNormal && x * y != 0;
    const bool isZero = result.value() == 0;
    return rules.mayFlush() &&
           ((isZero && sum.isSubnormal()) ||
            (productMayFlush &&
             (result.value() == z || (isZero && std::fabs(z) < formatOf(rules.type()).smallestNormal))));
}

/// The two integer outputs that have more than one right answer.
std::optional<bool> matchesIntegerRule(const FormulaRules& rules, const RuleContext& context, Scalar result,
                                       std::size_t output, const Exact& exact)
{
    const Wide value = result.value();
    if (rules.is("remquo") && output == 1 && exact.hasValue()) {
        const auto [x, y, unused] = context.arguments;
        if (!std::isfinite(x) || std::isnan(y) || y == 0) {
            return value == 0;
        }
        const bool isNegative = std::signbit(x) != std::signbit(y);
        return std::fmod(std::fabs(value), 128) == std::fabs(exact.value) && (value == 0 || (value < 0) == isNegative);
    }
    if (rules.is("ilogb") && exact.kind == Exact::Kind::Undefined) {
        const bool ofNan = std::isnan(context.arguments[0]);
        if (const auto& macros = rules.ilogbMacros()) {
            return value == (ofNan ? macros->ofNan : macros->ofZero);
        }
        return value == INT_MIN || value == (ofNan ? INT_MAX : -INT_MAX);
    }
    return std::nullopt;
}

} // namespace

Fault faultOf(const FormulaRules& rules, SampleInputs inputs, Scalar result, std::size_t output, const Exact& exact,
              bool zeroIsFree)
{
    const RuleContext context = rules.contextOf(inputs, exact.value);
    if (const auto matches = matchesIntegerRule(rules, context, result, output, exact)) {
        return *matches ? Fault::None : Fault::TooFar;
    }
    const Limit limit = rules.limitIn(context, output);
    if (limit.kind >= Limit::Kind::FusedOrNot && matchesTwoRoundings(rules, context, result)) {
        return Fault::None;
    }
    const bool mustBeRoundedTwice =
        limit.kind == Limit::Kind::NotFused ||
        (limit.kind == Limit::Kind::FusedOrNot && Scalar::rounded(rules.type(), exact.value).value() != 0);
    if (mustBeRoundedTwice && result.value() == 0 &&
        matchesTwoRoundings(rules, context, Scalar::rounded(rules.type(), -result.value()))) {
        return zeroIsFree ? Fault::None : Fault::SignOfZero;
    }
    if (!exact.hasValue() || limit.kind == Limit::Kind::NotFused) {
        return Fault::TooFar;
    }
    if (std::isnan(exact.value) || result.isNan()) {
        return std::isnan(exact.value) == result.isNan() ? Fault::None : Fault::Nan;
    }
    if (std::isinf(exact.value)) {
        return result.value() == exact.value ? Fault::None : Fault::Infinity;
    }
    const bool mustBeZero = rules.isPrescribedZero(context, result.type(), exact);
    if (result.value() == exact.value) {
        return mustBeZero && !zeroIsFree && result.signBit() != std::signbit(exact.value) ? Fault::SignOfZero
                                                                                          : Fault::None;
    }
    const bool isWithin = meets(rules, limit.kind == Limit::Kind::None ? nominalLimit : limit, result, exact);
    if (!result.isFinite()) {
        return isWithin ? Fault::None : Fault::Infinity;
    }
    const bool hasSpecialValues =
        rules.builtin() && rules.bindsSpecialValues() && !rules.isUnlimited() && !rules.is("x*y+z");
    if (hasSpecialValues && (mustBeZero || rules.holds(Condition::Prescribed, context))) {
        return Fault::PrescribedValue;
    }
    return isWithin ? Fault::None : Fault::TooFar;
}

Wide distanceFrom(const Exact& exact, Scalar result)
{
    return std::fabs(exact.errorOf(
        result.isFinite() ? result.value() : std::copysign(formatOf(result.type()).infinityStandIn, result.value())));
}

} // namespace ulpscope
