// How the judge rules on a result once the exact value is known. Only this finds a built-in's violations.
#include "core/math/spec/judge.h"

#include "core/basics/number/ulp.h"
#include "core/math/formula/parser.h"

#include <algorithm>
#include <climits>

namespace ulpscope {
namespace {

/// An infinite result is measured as the first power of two that the type cannot hold.
Wide measurable(Scalar result)
{
    return result.isFinite() ? result.value() : std::copysign(formatOf(result.type()).infinityStandIn, result.value());
}

} // namespace

Ruling Judge::ruling(Sample inputs, Scalar result, std::size_t output, const Exact& exact) const
{
    if (m_direct) {
        return directRuling(inputs.front(), result);
    }
    const RuleContext context = contextOf(inputs, exact.value);
    const bool isIlogbMacro = is("ilogb") && exact.kind == Exact::Kind::Undefined;
    if (isUndefined(context, output) || (exact.kind == Exact::Kind::Undefined && !isIlogbMacro)) {
        return {Outcome::Undefined};
    }
    if (exact.kind == Exact::Kind::Undecided) {
        return {Outcome::Undecided};
    }
    const Fault fault = faultOf(inputs, result, output, exact, false);
    if (fault != Fault::None && std::ranges::any_of(inputs, &Scalar::isSignallingNan)) {
        return {Outcome::Undefined};
    }

    const ScalarType type = result.type();
    const Limit limit = limitIn(context, output);
    const bool isRounded = result == Scalar::rounded(type, exact.value, m_rules.rounding());
    Ruling ruling;
    const bool isRightOverflow =
        isRounded && (!result.isFinite() || std::fabs(exact.value) >= formatOf(type).infinityStandIn);
    const bool isOtherRightAnswer = fault == Fault::None && m_builtin && !isFloating(type);
    if (std::isfinite(exact.value) && !result.isNan() && !isOtherRightAnswer && !isRightOverflow) {
        ruling.error = std::fabs(exact.errorOf(measurable(result)));
        ruling.ulp = ulpSize(type, exact.value);
    }

    const bool isBinding = isBound(context, inputs, output);
    const Conformance passing =
        isBinding && limit.kind != Limit::Kind::None ? Conformance::Passes : Conformance::Unjudged;
    // A flush that nothing permits is named only where it breaks a limit. Elsewhere it is an error like any other.
    const bool breaksLimit = fault != Fault::None && fault != Fault::SignOfZero && limit.kind != Limit::Kind::None &&
                             isFloating(type) && (ruling.error > ruling.ulp || fault != Fault::TooFar);
    if ((m_rules.mayFlush() || breaksLimit) && ((!isRounded && isFlushedResult(inputs, result, output, exact)) ||
                                                (fault != Fault::None && hasFlushedInputs(inputs, result, output)))) {
        ruling.outcome = Outcome::Flushed;
        ruling.conformance = !m_rules.mayFlush() && isBinding ? Conformance::Violates : passing;
        return ruling;
    }

    bool isBroken = isBinding && !isWaivedEdgeCase(context, type, exact);
    switch (fault) {
    case Fault::None:
        if (!result.isFinite() && !isRounded && limit.kind >= Limit::Kind::FusedOrNot) {
            ruling.error = 0; // The product overflowed before the sum, as it may.
        }
        ruling.conformance = passing;
        return ruling;
    case Fault::SignOfZero:
        ruling.outcome = Outcome::WrongSpecial;
        // Nothing shows whether an operand was flushed, which would free the sign.
        isBroken = isBroken && m_rules.bindsSignOfZero() &&
                   !(m_rules.mayFlush() && std::ranges::any_of(inputs, &Scalar::isSubnormal)) &&
                   !(m_rules.allowsPlusZero() && !result.signBit());
        break;
    case Fault::PrescribedValue: ruling.outcome = Outcome::WrongSpecial; break;
    case Fault::Nan:
    case Fault::Infinity:
        ruling.outcome = fault == Fault::Nan ? Outcome::WrongNan : Outcome::WrongInfinite;
        // Without a limit, only prescribed values still bind.
        isBroken = isBroken && (limit.kind != Limit::Kind::None || isPrescribedZero(context, type, exact) ||
                                (!std::isfinite(exact.value) && !m_rules.holds(Condition::FreeZero, context)));
        break;
    case Fault::TooFar: isBroken = isBroken && limit.kind != Limit::Kind::None; break;
    }
    if (isBroken) {
        ruling.conformance = limit.allowsDerivedForm ? Conformance::Excused : Conformance::Violates;
    } else if (fault == Fault::SignOfZero) {
        ruling.conformance = passing;
    }
    return ruling;
}

Conformance Judge::conformanceOfNoResult(Sample inputs, const Exact& exact) const
{
    // Under finite math even an intermediate infinity lets the compiler drop the store.
    const bool isDefined = exact.hasValue() && m_isBoundByOpenCl && m_rules.bindsNonFinite() &&
                           !isUndefined(contextOf(inputs, exact.value), 0);
    return isDefined ? Conformance::Violates : Conformance::Unjudged;
}

Judge::Fault Judge::faultOf(Sample inputs, Scalar result, std::size_t output, const Exact& exact, bool zeroIsFree) const
{
    const RuleContext context = contextOf(inputs, exact.value);
    if (const auto matches = matchesIntegerRule(context, result, output, exact)) {
        return *matches ? Fault::None : Fault::TooFar;
    }
    const Limit limit = limitIn(context, output);
    if (limit.kind >= Limit::Kind::FusedOrNot && matchesTwoRoundings(context, result)) {
        return Fault::None;
    }
    const bool mustBeRoundedTwice =
        limit.kind == Limit::Kind::NotFused ||
        (limit.kind == Limit::Kind::FusedOrNot && Scalar::rounded(m_type, exact.value).value() != 0);
    if (mustBeRoundedTwice && result.value() == 0 &&
        matchesTwoRoundings(context, Scalar::rounded(m_type, -result.value()))) {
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
    const bool mustBeZero = isPrescribedZero(context, result.type(), exact);
    if (result.value() == exact.value) {
        return mustBeZero && !zeroIsFree && result.signBit() != std::signbit(exact.value) ? Fault::SignOfZero
                                                                                          : Fault::None;
    }
    const bool isWithin = meets(limit.kind == Limit::Kind::None ? nominalLimit : limit, result, exact);
    if (!result.isFinite()) {
        return isWithin ? Fault::None : Fault::Infinity;
    }
    const bool hasSpecialValues = m_builtin && m_rules.bindsSpecialValues() && !m_isUnlimited && !is("x*y+z");
    if (hasSpecialValues && (mustBeZero || m_rules.holds(Condition::Prescribed, context))) {
        return Fault::PrescribedValue;
    }
    return isWithin ? Fault::None : Fault::TooFar;
}

bool Judge::meets(const Limit& limit, Scalar result, const Exact& exact) const
{
    const ScalarType type = result.type();
    if (result.value() == Scalar::rounded(type, exact.value, m_rules.rounding()).value()) {
        return true;
    }
    const Wide error = std::fabs(exact.errorOf(measurable(result)));
    switch (limit.kind) {
    case Limit::Kind::Ulp:
        return error <= limit.bound * ulpSize(type, exact.value) || result == Scalar::rounded(type, exact.value);
    case Limit::Kind::Absolute: return error <= limit.bound;
    // Of the functions that round, this alone is not said to follow a default mode of toward zero.
    case Limit::Kind::CorrectlyRounded: return is("ldexp") && result == Scalar::rounded(type, exact.value);
    default: return false;
    }
}

bool Judge::matchesTwoRoundings(const RuleContext& context, Scalar result) const
{
    static const Calculation multiply = lower(parseFormula("x * y", ScalarType::Double), Width(1));
    static const Calculation add = lower(parseFormula("x + y", ScalarType::Double), Width(1));
    const auto rounded = [&](const Calculation& operation, Wide x, Wide y) {
        return Scalar::rounded(m_type, exactValue(operation, std::array{x, y}).value, m_rules.rounding());
    };
    const auto [x, y, z] = context.arguments;
    const Wide product = rounded(multiply, x, y).value();
    const Scalar sum = rounded(add, product, z);
    if (sameResult(result, sum)) {
        return true;
    }
    // Half arithmetic may be carried out in float, which holds the product exactly.
    if (m_type == ScalarType::Half) {
        const Scalar inFloat = Scalar::rounded(ScalarType::Float, exactValue(add, std::array{x * y, z}).value);
        if (sameResult(result, Scalar::rounded(m_type, inFloat.value(), m_rules.rounding()))) {
            return true;
        }
    }
    const bool productMayFlush = std::fabs(x * y) < formatOf(m_type).smallestNormal && x * y != 0;
    const bool isZero = result.value() == 0;
    return m_rules.mayFlush() &&
           ((isZero && sum.isSubnormal()) ||
            (productMayFlush && (result.value() == z || (isZero && std::fabs(z) < formatOf(m_type).smallestNormal))));
}

/// The two integer outputs that have more than one right answer.
std::optional<bool> Judge::matchesIntegerRule(const RuleContext& context, Scalar result, std::size_t output,
                                              const Exact& exact) const
{
    const Wide value = result.value();
    if (is("remquo") && output == 1 && exact.hasValue()) {
        const auto [x, y, unused] = context.arguments;
        if (!std::isfinite(x) || std::isnan(y) || y == 0) {
            return value == 0;
        }
        const bool isNegative = std::signbit(x) != std::signbit(y);
        return std::fmod(std::fabs(value), 128) == std::fabs(exact.value) && (value == 0 || (value < 0) == isNegative);
    }
    if (is("ilogb") && exact.kind == Exact::Kind::Undefined) {
        const bool ofNan = std::isnan(context.arguments[0]);
        if (const auto& macros = m_rules.ilogbMacros()) {
            return value == (ofNan ? macros->ofNan : macros->ofZero);
        }
        return value == INT_MIN || value == (ofNan ? INT_MAX : -INT_MAX);
    }
    return std::nullopt;
}

} // namespace ulpscope
