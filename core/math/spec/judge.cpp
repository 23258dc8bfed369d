// Which rules bind a cell and an input, and the rulings that need no exact value.
#include "core/math/spec/judge.h"

#include "core/basics/base/text.h"
#include "core/basics/number/scalar_text.h"
#include "core/basics/number/ulp.h"
#include "core/math/formula/parser.h"
#include "core/math/spec/direct_rule.h"
#include "core/math/spec/flag_names.h"

#include <fmt/core.h>

#include <algorithm>
#include <set>

namespace ulpscope {
namespace {

const Builtin* judgedBuiltin(const Formula& formula, const OptionSet& options)
{
    const auto sole = soleBuiltin(formula);
    if (!sole) {
        return nullptr;
    }
    const std::string& name = sole->builtin->name;
    const bool hasLiteral =
        std::ranges::any_of(sole->arguments, [&](NodeId id) { return formula[id].kind == Node::Kind::Literal; });
    const bool constantsChange = hasLiteral && formula.type == ScalarType::Double && name != "1/x" &&
                                 options.enables(opencl_flags::floatConstants);
    // As x*0.1f + x may become x*1.1f.
    const bool mayBeRearranged = name == "x*y+z" && options.enables(opencl_flags::unsafeMath) &&
                                 (hasLiteral || std::set(sole->arguments.begin(), sole->arguments.end()).size() < 3);
    return constantsChange || mayBeRearranged ? nullptr : sole->builtin;
}

/// Every prescribed result has one of these among its arguments, or is itself zero, infinite or NaN.
bool isSpecialArgument(Scalar argument)
{
    const Wide size = std::fabs(argument.value());
    return !argument.isFinite() || size == 0 || size == 1;
}

} // namespace

Estimate Estimate::of(Bounds<Wide> bounds, ScalarType type)
{
    if (!std::isfinite(bounds.low) || !std::isfinite(bounds.high)) {
        return {bounds};
    }
    const Wide small = std::min(std::fabs(bounds.low), std::fabs(bounds.high));
    const Wide large = std::max(std::fabs(bounds.low), std::fabs(bounds.high));
    return {bounds, static_cast<double>(ulpSize(type, bounds.low * bounds.high < 0 ? 0 : small)),
            static_cast<double>(ulpSize(type, large))};
}

Judge::Judge(const Formula& formula, Width width, const Claims& claims, const OptionSet& options)
    : m_calculation(lower(formula, width)),
      m_type(formula.type),
      m_lanes(formula.crossesLanes() ? width.value : 1),
      m_builtin(judgedBuiltin(formula, options)),
      m_conversion(soleConversion(formula)),
      m_image(formula.image),
      m_direct(m_image        ? imageRule(*m_image, claims, options)
               : m_conversion ? conversionRule(*m_conversion, claims, options)
                              : nullptr),
      m_rules(m_builtin, m_type, claims, options, m_direct != nullptr),
      m_constantLimit(m_rules.limitAt({})),
      m_isUnlimited(!m_rules.varies() && m_rules.holds(Condition::Unlimited, {})),
      m_isBoundByOpenCl(claims.isBoundByOpenCl)
{
    if (m_builtin) {
        const auto sole = soleBuiltin(formula);
        std::ranges::transform(sole->arguments, std::back_inserter(m_arguments),
                               [&](NodeId id) { return formula[id]; });
        m_hasSpecialConstant =
            std::ranges::any_of(
                m_arguments,
                [](const Node& node) { return node.kind == Node::Kind::Literal && isSpecialArgument(node.literal); }) &&
            !m_rules.conditionTexts(Condition::Prescribed).empty();
    }
}

bool Judge::hasLimit() const
{
    return m_direct ? m_direct->limit().kind != Limit::Kind::None : m_rules.hasLimit();
}

Ruling Judge::directRuling(Scalar input, Scalar result) const
{
    Ruling ruling = m_direct->ruling(input, result);
    ruling.conformance = m_rules.waiver().empty() ? ruling.conformance : Conformance::Unjudged;
    return ruling;
}

bool Judge::rulesAlike(const Judge& other) const
{
    if (m_direct) {
        return false;
    }
    if (m_builtin || other.m_builtin) {
        return m_builtin == other.m_builtin && m_rules == other.m_rules;
    }
    return m_rules.waiver() == other.m_rules.waiver() && m_rules.mayFlush() == other.m_rules.mayFlush() &&
           m_rules.rounding() == other.m_rules.rounding();
}

std::optional<Judge::OrdinaryRule> Judge::ordinaryRule() const
{
    if (m_direct) {
        return std::nullopt;
    }
    const Limit::Kind kind = m_constantLimit.kind;
    if (!m_rules.waiver().empty() && !m_hasSpecialConstant && m_rules.conditionTexts(Condition::Undefined).empty()) {
        return OrdinaryRule{INFINITY, Conformance::Unjudged};
    }
    if (m_rules.varies() || m_hasSpecialConstant || kind == Limit::Kind::Absolute || kind >= Limit::Kind::FusedOrNot ||
        m_rules.rounding() != Rounding::NearestEven) {
        return std::nullopt;
    }
    if (kind == Limit::Kind::None || m_isUnlimited) {
        return OrdinaryRule{INFINITY, Conformance::Unjudged};
    }
    return OrdinaryRule{std::max(0.5, static_cast<double>(m_constantLimit.bound)), Conformance::Passes};
}

bool Judge::isOrdinary(Scalar value)
{
    return !isSpecialArgument(value) && !value.isSubnormal();
}

std::optional<Calculation> Judge::undefinedInputs(std::size_t output) const
{
    std::vector<std::string> conditions = m_rules.conditionTexts(Condition::Undefined);
    if (output == 1) {
        std::ranges::copy(m_rules.conditionTexts(Condition::UndefinedSecond), std::back_inserter(conditions));
    }
    if (is("ilogb")) {
        conditions.emplace_back("isnan(x)"); // Only a device's own macro says what is right there.
    }
    if (conditions.empty()) {
        return std::nullopt;
    }
    std::vector<std::string> inputs(m_calculation.inputTypes.size());
    std::ranges::generate(inputs, [i = 0]() mutable { return fmt::format("input{}", i++); });
    std::string text = "T M = 0;";
    for (std::size_t a = 0; a < m_arguments.size(); ++a) {
        const Node& argument = m_arguments[a];
        const std::string value =
            argument.kind == Node::Kind::Input ? inputs[argument.input] : hexFloatText(argument.literal);
        text += fmt::format("T {0} = {1}; M = isnan({0}) || fabs({0}) > M ? fabs({0}) : M;",
                            m_builtin->parameters[a].name, value);
    }
    return lower(parseDefinition(fmt::format("T inf = INFINITY, nan = NAN; {} ({})", text, join(conditions, ") || (")),
                                 inputs, m_type),
                 Width(1));
}

RuleContext Judge::contextOf(Sample inputs, Wide exact) const
{
    RuleContext context{.components = static_cast<Wide>(m_lanes),
                        .smallestMagnitude = INFINITY,
                        .exact = exact,
                        .mayFlush = m_rules.mayFlush(),
                        .type = m_type};
    for (std::size_t a = 0; a < m_arguments.size(); ++a) {
        const Node& argument = m_arguments[a];
        for (std::size_t lane = 0; lane < m_lanes; ++lane) {
            const Wide value =
                (argument.kind == Node::Kind::Input ? inputs[argument.input * m_lanes + lane] : argument.literal)
                    .value();
            context.arguments[a] = value;
            const Wide size = std::fabs(value);
            context.largestMagnitude =
                std::isnan(size) || size > context.largestMagnitude ? size : context.largestMagnitude;
            context.smallestMagnitude =
                size != 0 && size < context.smallestMagnitude ? size : context.smallestMagnitude;
        }
    }
    return context;
}

Limit Judge::limitIn(const RuleContext& context, std::size_t output) const
{
    if (m_builtin && !isFloating(m_calculation[m_calculation.outputs[output]].type)) {
        return {Limit::Kind::Ulp, 0};
    }
    return m_rules.varies() ? m_rules.limitAt(context) : m_constantLimit;
}

Limit Judge::limitAt(Sample inputs, std::size_t output, Wide exact) const
{
    if (m_direct) {
        return m_direct->limit();
    }
    const RuleContext context = contextOf(inputs, exact);
    return m_rules.holds(Condition::Unlimited, context) ? Limit{} : limitIn(context, output);
}

bool Judge::isPrescribedZero(const RuleContext& context, ScalarType type, const Exact& exact) const
{
    return exact.value == 0 && exact.kind == Exact::Kind::Certain && isFloating(type) &&
           !m_rules.holds(Condition::FreeZero, context);
}

/// Whether the options waive what prescribes this result: the sign of a zero, or the section on edge cases.
bool Judge::isWaivedEdgeCase(const RuleContext& context, ScalarType type, const Exact& exact) const
{
    if (!m_rules.bindsSignOfZero() && m_rules.holds(Condition::SignedZero, context)) {
        return true;
    }
    if (!m_builtin || m_builtin->isOperator() || m_rules.bindsSpecialValues()) {
        return false;
    }
    const bool hasSpecialArgument =
        std::ranges::any_of(std::span(context.arguments).first(m_arguments.size()),
                            [](Wide argument) { return argument == 0 || std::fabs(argument) == 1; });
    return m_rules.holds(Condition::Prescribed, context) ||
           (hasSpecialArgument && isPrescribedZero(context, type, exact));
}

bool Judge::isUndefined(const RuleContext& context, std::size_t output) const
{
    return m_rules.varies() && (m_rules.holds(Condition::Undefined, context) ||
                                (output == 1 && m_rules.holds(Condition::UndefinedSecond, context)));
}

/// Whether any rule applies at this input.
bool Judge::isBound(const RuleContext& context, Sample inputs, std::size_t output) const
{
    if (!m_rules.waiver().empty() || m_isUnlimited ||
        (m_rules.varies() && m_rules.holds(Condition::Unlimited, context))) {
        return false;
    }
    if (m_rules.bindsNonFinite()) {
        return true;
    }
    const RuleContext filled = contextOf(inputs, context.exact);
    const Wide largest = highestOf(m_type);
    const bool productOverflows =
        (is("x*y+z") || is("mad")) && std::fabs(filled.arguments[0] * filled.arguments[1]) > largest;
    const bool isIntegerOutput = !isFloating(m_calculation[m_calculation.outputs[output]].type);
    // An integer output goes with a floating one, whose poles and NaNs all lie at zero arguments or whole numbers.
    const bool mayAccompanyNonFinite = isIntegerOutput && context.exact == 0;
    return std::isfinite(filled.largestMagnitude) && std::fabs(context.exact) <= largest && !productOverflows &&
           !mayAccompanyNonFinite;
}

std::optional<Ruling> Judge::quickRuling(Sample inputs, Scalar result, std::size_t output,
                                         const Estimate& estimate) const
{
    if (m_direct) {
        const Ruling direct = directRuling(inputs.front(), result);
        return direct.conformance == Conformance::Violates ? std::nullopt : std::optional(direct);
    }
    const auto [low, high] = estimate.bounds;
    const Wide middle = low / 2 + high / 2;
    const RuleContext context = m_rules.varies() ? contextOf(inputs, middle) : RuleContext{.exact = middle};
    if (isUndefined(context, output)) {
        return Ruling{Outcome::Undefined};
    }
    const Limit limit = limitIn(context, output);
    const bool isLimited = limit.kind != Limit::Kind::None && isBound(context, inputs, output);
    Ruling ruling{.conformance = isLimited ? Conformance::Passes : Conformance::Unjudged};

    const ScalarType type = result.type();
    if (!result.isFinite()) {
        const bool isRight =
            sameResult(result, Scalar::rounded(type, low)) && sameResult(result, Scalar::rounded(type, high));
        return isRight && limit.kind != Limit::Kind::NotFused && m_rules.rounding() == Rounding::NearestEven
                   ? std::optional(ruling)
                   : std::nullopt;
    }
    const Wide value = result.value();
    const bool isExactly = value == low && value == high && result.signBit() == std::signbit(low) &&
                           result.signBit() == std::signbit(high);
    if (isExactly && limit.kind != Limit::Kind::NotFused) {
        return ruling;
    }
    if (!(estimate.smallUlp > 0) || std::isinf(estimate.largeUlp) ||
        (m_builtin && (m_hasSpecialConstant || std::ranges::any_of(inputs, isSpecialArgument)))) {
        return std::nullopt;
    }
    const Wide most = std::max(high - value, value - low);
    const Wide least = std::max({low - value, value - high, 0.0L});
    const Wide mostUlps = most / estimate.smallUlp;
    const Wide leastUlps = least / estimate.largeUlp;
    const bool isNearest = mostUlps < 0.5L;
    if (value == 0 ? (isFloating(type) && !isNearest && std::fabs(middle) < 2 * formatOf(type).smallestNormal) ||
                         std::signbit(low) != result.signBit() || std::signbit(high) != result.signBit()
                   : low <= 0 && high >= 0) {
        return std::nullopt; // It may be a flush, or a zero that is prescribed.
    }
    if (mostUlps - leastUlps > std::max<Wide>(acceptedDoubtInUlp, acceptedRelativeDoubt * leastUlps)) {
        return std::nullopt;
    }

    bool isWithin = false;
    switch (limit.kind) {
    case Limit::Kind::None: isWithin = mostUlps <= nominalLimit.bound; break;
    case Limit::Kind::Ulp: isWithin = mostUlps < limit.bound; break;
    case Limit::Kind::Absolute: isWithin = most < limit.bound; break;
    case Limit::Kind::NotFused: break;
    default: isWithin = isNearest && m_rules.rounding() == Rounding::NearestEven;
    }
    if (!isWithin && (isLimited || std::ranges::any_of(inputs, &Scalar::isSubnormal))) {
        return std::nullopt;
    }
    ruling.ulp = estimate.smallUlp;
    ruling.error = least == 0 ? 0 : std::fabs(value - middle);
    ruling.doubt = std::max(most - ruling.error, ruling.error - leastUlps * ruling.ulp);
    return ruling;
}

} // namespace ulpscope
