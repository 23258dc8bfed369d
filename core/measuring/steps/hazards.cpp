#include "core/measuring/steps/hazards.h"

#include "core/basics/base/text.h"
#include "core/basics/number/scalar_text.h"
#include "core/math/formula/printer.h"

#include <fmt/core.h>

#include <algorithm>
#include <set>

namespace ulpscope {
namespace {

/// Whether a small result comes from operands that nearly balance, rather than from scaling them.
bool canCancel(const Node& node)
{
    static const std::set<std::string> functions{
        "fma", "mad", "fdim", "fmod",  "fract", "modf",  "remainder", "log", "log2",  "log10", "lgamma",  "sin",
        "cos", "tan", "acos", "acosh", "sinpi", "cospi", "tanpi",     "dot", "cross", "mix",   "distance"};
    return node.builtin ? functions.contains(node.builtin->name) : node.isSum();
}

std::string shortText(Wide value)
{
    return fmt::format("{:.9g}", value);
}

/// A long double cannot hold every exact value.
std::string shortText(const RealValue& value)
{
    const Wide size = std::fabs(value.exact.value);
    return size > 1e-4000L && size < 1e4000L ? shortText(value.exact.value) : value.shown.exact.value();
}

class Surveyor {
public:
    Surveyor(const Stepper& stepper, const NodeReferences& references)
        : m_stepper(stepper), m_formula(stepper.formula()), m_references(references)
    {
    }

    HazardSurvey survey() &&
    {
        checkRepresentation();
        for (std::size_t id = 0; id < m_formula.nodes.size(); ++id) {
            for (std::size_t lane = 0; m_stepper.stepAt(NodeId(id)) && lane < m_stepper.point().width.value; ++lane) {
                if (m_stepper.matters(NodeId(id), lane)) {
                    checkStep(NodeId(id), lane);
                }
            }
        }
        if (hasDoubleLiteral(m_formula)) {
            add(Hazard::DoubleLiteral,
                fmt::format("A literal without its {} is a double, so part of this is worked out in double where a "
                            "device has that type, and in float where it has not.",
                            m_formula.type == ScalarType::Half ? "h" : "f"));
        }
        checkLiteralsInCalls();
        // A small share of the error is no headline, if a step has lost everything.
        std::ranges::stable_partition(m_found.hazards, [&](const HazardFound& found) {
            return found.hazard != Hazard::Representation || m_isRepresentationGrave;
        });
        return std::move(m_found);
    }

private:
    void add(Hazard hazard, const std::string& sentence)
    {
        if (!m_found.has(hazard)) {
            m_found.hazards.push_back({hazard, sentence});
        }
    }

    void lose(NodeId node, Hazard hazard, const std::string& how)
    {
        const std::string sentence = stepText(m_formula, node) + " " + how;
        m_found.losses.try_emplace(node, sentence);
        add(hazard, sentence);
    }

    void checkRepresentation()
    {
        for (const RealValue& value : m_references.result) {
            const ScalarType type = m_formula.outputs.front().type;
            const auto rounded = [&](const Exact& exact) { return Scalar::rounded(type, exact.value); };
            if (!value.isMovedByTyping(type) || !value.shown.ieee ||
                rounded(*value.intended).value() == value.shown.ieee->value()) {
                continue;
            }
            m_isRepresentationGrave = m_isRepresentationGrave || !isFloating(type) ||
                                      value.typingGap(type) > value.shown.error.value_or(Ulps(INFINITY)).value;
            std::vector<std::string> held;
            for (const InexactDecimal& decimal : m_references.decimals) {
                const std::string sentence =
                    fmt::format("{} is not {}a {} (the kernel holds {:.{}g})", decimal.typed,
                                std::isalpha(decimal.typed.back()) != 0 ? "exactly " : "", nameOf(decimal.held.type()),
                                decimal.held.value(), decimal.held.type() == ScalarType::Double ? 20 : 12);
                if (held.size() < 3 && std::ranges::count(held, sentence) == 0) {
                    held.push_back(sentence);
                }
            }
            add(Hazard::Representation,
                fmt::format("{}. So the result is {}, where the decimals as typed give {}.", listInWords(held),
                            decimalText(*value.shown.ieee),
                            isFloating(type) ? decimalText(rounded(*value.intended)) : *value.shown.intended));
        }
    }

    void checkLiteralsInCalls()
    {
        for (const Node& call : m_formula.nodes) {
            if (!call.builtin) {
                continue;
            }
            for (const NodeId id : call.arguments) {
                const std::string typed = sourceText(m_formula, id);
                const Node& argument = m_formula[id];
                const std::optional<Wide> asDouble =
                    argument.kind == Node::Kind::Literal ? parseReal(typed) : std::nullopt;
                if (asDouble && isFloating(argument.type) &&
                    Scalar::rounded(ScalarType::Double, *asDouble).value() != argument.literal.value()) {
                    add(Hazard::DoubleLiteral,
                        fmt::format(
                            "{0} is a double, but {1} takes one type, so it is read here as {2}. A compiler may "
                            "instead refuse the call, or work in double.",
                            typed, call.builtin->name, literalText(argument.literal).text));
                }
            }
        }
    }

    void checkStep(NodeId id, std::size_t lane)
    {
        const Node& node = m_formula[id];
        const RealValue& value = m_references.nodes[id.value][lane];
        Wide largest = 0;
        double inherited = 0;
        for (const NodeId argument : node.arguments) {
            const LaneValue& operand = m_references.nodes[argument.value][lane].shown;
            if (!operand.ieee || (!operand.ieee->isFinite() && isFloating(node.type))) {
                return; // What went wrong, went wrong earlier.
            }
            largest = std::max(largest, std::fabs(operand.ieee->value()));
            inherited = std::max(inherited, operand.error.value_or(Ulps()).value);
        }
        const std::optional<Scalar>& ieee = value.shown.ieee;
        const std::string type(nameOf(node.type));
        if (!ieee) {
            const std::optional<Scalar>& last = inLane(m_stepper.ieee()[node.arguments.back().value], lane);
            if (node.kind == Node::Kind::Reinterpretation || node.builtin ||
                (node.kind == Node::Kind::Operation && last->value() == 0)) {
                m_found.losses.try_emplace(id, stepText(m_formula, id) +
                                                   (last->isNan() ? " reads the bits of a NaN" : " has no value here") +
                                                   ", so each device may give what it likes.");
            } else {
                lose(id, Hazard::Overflow,
                     fmt::format("has no value that fits the type {}, so each device may give what it likes.", type));
            }
        } else if (!isFloating(node.type)) {
            checkWhole(id, lane);
        } else if (std::isinf(ieee->value()) && value.isReal() &&
                   std::fabs(value.exact.value) > highestOf(node.type) / 2) {
            lose(id, Hazard::Overflow, fmt::format("overflows: {} is beyond the largest {}.", shortText(value), type));
        } else if (!node.isSum() && value.isReal() && value.exact.value != 0 && ieee->value() != value.exact.value &&
                   std::fabs(value.exact.value) < formatOf(node.type).smallestNormal &&
                   std::fabs(ieee->value()) < formatOf(node.type).smallestNormal) {
            lose(id, Hazard::Underflow,
                 fmt::format("underflows: {} is below the smallest normal {}, and becomes {}.", shortText(value), type,
                             decimalText(*ieee)));
        } else if (value.shown.error) {
            checkMagnified(id, value, largest, inherited);
        }
    }

    /// A comparison or a cast turns the least error into a whole step.
    void checkWhole(NodeId id, std::size_t lane)
    {
        const RealValue& value = m_references.nodes[id.value][lane];
        const Wide meant = value.intended.value_or(value.exact).value;
        const bool takesFloating = isFloating(m_formula[m_formula[id].arguments.front()].type);
        if (takesFloating && value.isReal() && meant != value.shown.ieee->value()) {
            m_found.losses.try_emplace(
                id, fmt::format("{} gives {}, not {}: its operand lies just on the other side of a boundary.",
                                stepText(m_formula, id), decimalText(*value.shown.ieee), shortText(meant)));
        }
    }

    void checkMagnified(NodeId id, const RealValue& value, Wide largest, double inherited)
    {
        const Node& node = m_formula[id];
        const double error = value.shown.error->value;
        const Wide size = std::fabs(value.exact.value);
        // Digits that cancel also bare the rounding of typed decimals, though that takes more of them to be the story.
        const double typedError =
            value.intended ? errorInUlps(*value.shown.ieee, *value.intended, node.type)->value : 0;
        const bool cancels = canCancel(node) && ((size * 4 <= largest && error > 2 && error > 2 * inherited) ||
                                                 (node.isSum() && size * 256 <= largest && typedError > 16));
        if (cancels) {
            const int precision = formatOf(node.type).precision;
            const int lost = size == 0 ? precision : std::min(precision, std::ilogb(largest / size));
            lose(id, Hazard::Cancellation,
                 fmt::format("cancels {} of its {} bits, which magnifies earlier rounding: it gives {} for {}.",
                             lost == precision ? "all" : std::to_string(lost), precision,
                             decimalText(*value.shown.ieee),
                             shortText((error > typedError / 2 ? value.exact : *value.intended).value)));
        } else if (error > 8 && error > 8 * inherited && !conversionAt(m_formula, id)) {
            m_found.losses.try_emplace(
                id, fmt::format("{} is sensitive here: it magnifies its operands' error to {:.3g} ULP.",
                                stepText(m_formula, id), error));
        }
    }

    const Stepper& m_stepper;
    const Formula& m_formula;
    const NodeReferences& m_references;
    HazardSurvey m_found;
    bool m_isRepresentationGrave = false;
};

} // namespace

HazardSurvey HazardSurvey::of(const Stepper& stepper, const NodeReferences& references)
{
    return Surveyor(stepper, references).survey();
}

bool HazardSurvey::has(Hazard hazard) const
{
    return std::ranges::count(hazards, hazard, &HazardFound::hazard) > 0;
}

bool testsForNonFinite(const Formula& formula)
{
    static const std::set<std::string> tests{"isnan", "isinf", "isfinite", "isnormal", "isordered", "isunordered"};
    return std::ranges::any_of(formula.nodes, [](const Node& node) {
        const bool comparesWithItself = node.kind == Node::Kind::Operation && isPredicate(node.operation) &&
                                        node.arguments.size() == 2 && node.arguments[0] == node.arguments[1];
        return comparesWithItself || (node.builtin && tests.contains(node.builtin->name)) ||
               (node.kind == Node::Kind::Literal && !node.literal.isFinite());
    });
}

bool hasDoubleLiteral(const Formula& formula)
{
    return !formula.needs(ScalarType::Double, Width(1)) && std::ranges::any_of(formula.nodes, [](const Node& node) {
        return node.kind == Node::Kind::Literal && node.type == ScalarType::Double;
    });
}

} // namespace ulpscope
