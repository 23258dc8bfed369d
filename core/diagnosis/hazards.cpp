#include "core/diagnosis/hazards.h"

#include "core/base/text.h"
#include "core/formula/printer.h"
#include "core/number/scalar_text.h"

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
    return node.builtin ? functions.contains(node.builtin->name)
                        : node.kind == Node::Kind::Operation &&
                              (node.operation == Operator::Add || node.operation == Operator::Subtract);
}

std::string shortText(Wide value)
{
    return fmt::format("{:.9g}", value);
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

    /// It counts once it moves the result by more than a rounding or two would.
    void checkRepresentation()
    {
        for (const RealValue& value : m_references.result) {
            const ScalarType type = m_formula.outputs.front().type;
            const auto rounded = [&](const Exact& exact) { return Scalar::rounded(type, exact.value); };
            if (!value.intended || !value.shown.ieee || rounded(*value.intended).value() == value.shown.ieee->value()) {
                continue;
            }
            const Wide gap = value.isReal() ? std::fabs(value.intended->value - value.exact.value) /
                                                  ulpSize(type, value.intended->value)
                                            : INFINITY;
            if (gap < (isFloating(type) ? 2 : 1)) {
                continue;
            }
            m_isRepresentationGrave =
                m_isRepresentationGrave || !isFloating(type) || gap > value.shown.error.value_or(Ulps(INFINITY)).value;
            std::vector<std::string> held;
            for (const InexactDecimal& decimal : m_references.decimals) {
                const std::string sentence =
                    fmt::format("{} is not a {} (the kernel holds {:.{}g})", decimal.typed, nameOf(decimal.held.type()),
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
            if (node.kind != Node::Kind::Reinterpretation) {
                lose(id, Hazard::Overflow,
                     fmt::format("has no value that fits the type {}, so each device may give what it likes.", type));
            }
        } else if (!isFloating(node.type)) {
            checkWhole(id, lane);
        } else if (std::isinf(ieee->value()) && value.isReal() &&
                   std::fabs(value.exact.value) > highestOf(node.type) / 2) {
            lose(id, Hazard::Overflow,
                 fmt::format("overflows: {} is beyond the largest {}.", shortText(value.exact.value), type));
        } else if (value.isReal() && value.exact.value != 0 && ieee->value() != value.exact.value &&
                   std::fabs(value.exact.value) < formatOf(node.type).smallestNormal &&
                   std::fabs(ieee->value()) < formatOf(node.type).smallestNormal) {
            lose(id, Hazard::Underflow,
                 fmt::format("underflows: {} is below the smallest normal {}, and becomes {}.",
                             shortText(value.exact.value), type, decimalText(*ieee)));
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
                                                 (size * 256 <= largest && typedError > 16));
        if (cancels) {
            const int precision = formatOf(node.type).precision;
            const int lost = size == 0 ? precision : std::min(precision, std::ilogb(largest / size));
            lose(id, Hazard::Cancellation,
                 fmt::format("cancels {} of its {} bits, which magnifies earlier rounding: it gives {} for {}.",
                             lost == precision ? "all" : std::to_string(lost), precision,
                             decimalText(*value.shown.ieee),
                             shortText((error > typedError / 2 ? value.exact : *value.intended).value)));
        } else if (error > 8 && error > 8 * inherited) {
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

bool hasDoubleLiteral(const Formula& formula)
{
    return !formula.needs(ScalarType::Double, Width(1)) && std::ranges::any_of(formula.nodes, [](const Node& node) {
        return node.kind == Node::Kind::Literal && node.type == ScalarType::Double;
    });
}

} // namespace ulpscope
