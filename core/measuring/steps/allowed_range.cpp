#include "core/measuring/steps/allowed_range.h"

#include "core/basics/number/ulp.h"
#include "core/measuring/judging/judge.h"

#include <algorithm>

namespace ulpscope {
namespace {

using Ranges = std::vector<AllowedRange>;

constexpr mpfr_prec_t boundPrecision = 128;
constexpr Limit roughLimit{Limit::Kind::Ulp, 8192};

AllowedRange hull(AllowedRange first, AllowedRange second)
{
    return {std::fmin(first.low, second.low), std::fmax(first.high, second.high),
            first.holds(NAN) || second.holds(NAN)};
}

/// Where an operand's range reaches past the edge of a function's domain, what the function gives inside it.
Enclosure withinDomain(const Calculation& calculation, const Enclosure& operand, std::size_t output)
{
    for (const AllowedRange domain : {AllowedRange{0, INFINITY}, {-1, INFINITY}, {1, INFINITY}, {-1, 1}}) {
        Enclosure clipped = operand;
        mpfr_max(clipped.low, clipped.low, BigFloat::exactly(domain.low), MPFR_RNDD);
        mpfr_min(clipped.high, clipped.high, BigFloat::exactly(domain.high), MPFR_RNDU);
        const auto losesNothing = [&](const BigFloat& end) {
            const Wide value = end.toWide();
            return domain.holds(value) ||
                   enclose(calculation, std::array{Enclosure::of(value)}, boundPrecision, output).isNan();
        };
        if (mpfr_lessequal_p(clipped.low, clipped.high) && losesNothing(operand.low) && losesNothing(operand.high)) {
            if (Enclosure inside = enclose(calculation, {&clipped, 1}, boundPrecision, output);
                inside.isKnown() && !inside.isNan()) {
                return inside;
            }
        }
    }
    return {};
}

AllowedRange withFlush(AllowedRange range, ScalarType type)
{
    const bool touchesSubnormals =
        isFloating(type) && range.low < formatOf(type).smallestNormal && range.high > -formatOf(type).smallestNormal;
    return touchesSubnormals && (range.low != 0 || range.high != 0) ? hull(range, {0, 0}) : range;
}

class Propagation {
public:
    Propagation(const Stepper& stepper, const Claims& claims, const OptionSet& options)
        : m_stepper(stepper), m_claims(claims), m_options(options), m_width(stepper.point().width.value)
    {
    }

    AllowedResults run() &&
    {
        const Formula& formula = m_stepper.formula();
        m_nodes.assign(formula.nodes.size(), Ranges(m_width));
        for (std::size_t id = 0; id < m_nodes.size(); ++id) {
            for (std::size_t lane = 0; lane < m_width; ++lane) {
                m_nodes[id][lane] = rangeOf(NodeId(id), lane);
            }
        }
        m_found.lanes = m_nodes[formula.outputs.front().node.value];
        m_found.lanes.resize(m_stepper.resultOf(m_stepper.ieee()).size());
        return std::move(m_found);
    }

private:
    AllowedRange rangeOf(NodeId id, std::size_t lane)
    {
        const Node& node = m_stepper.formula()[id];
        const auto argument = [&](std::size_t i) { return m_nodes[node.arguments[i].value][lane]; };
        switch (node.kind) {
        case Node::Kind::Input:
        case Node::Kind::Literal: {
            const Wide value = inLane(m_stepper.ieee()[id.value], lane)->value();
            return {value, value};
        }
        case Node::Kind::Variable: return argument(0);
        case Node::Kind::Conditional:
            return !argument(0).holds(0)                 ? argument(1)
                   : argument(0).low == argument(0).high ? argument(2)
                                                         : hull(argument(1), argument(2));
        case Node::Kind::SecondOutput: return ofStep(*m_stepper.stepAt(node.arguments.front()), lane, 1);
        default: return ofStep(*m_stepper.stepAt(id), lane, 0);
        }
    }

    AllowedRange ofStep(const FormulaStep& step, std::size_t lane, std::size_t output)
    {
        const LoneOperation& lone = *step.lone;
        const Judge& judge = m_judges.try_emplace(&lone, lone.formula, lone.width, m_claims, m_options).first->second;
        const bool crosses = lone.formula.crossesLanes();
        output = crosses ? lane % lone.calculation.resultLanes : output;

        std::vector<Enclosure> inputs;
        std::array<Row, 2> ends;
        bool mayBeNan = false;
        for (const NodeId operand : step.operands) {
            const ScalarType type = m_stepper.formula()[operand].type;
            for (std::size_t part = 0; part < (crosses ? m_width : 1); ++part) {
                AllowedRange range = m_nodes[operand.value][crosses ? part : lane];
                // A comparison or a cast could make anything of a NaN.
                if (range.isUnbounded() || (range.mayBeNan && !isFloating(lone.calculation.outputTypes()[output]))) {
                    return {};
                }
                mayBeNan = mayBeNan || range.mayBeNan;
                range = judge.rules().mayFlush() ? withFlush(range, type) : range;
                inputs.push_back(
                    {Enclosure::State::Known, BigFloat::exactly(range.low), BigFloat::exactly(range.high)});
                ends[0].push_back(Scalar::rounded(type, range.low));
                ends[1].push_back(Scalar::rounded(type, range.high));
            }
        }
        // An integer step is certain of one value or of none, and here it may well have two.
        Calculation calculation = lone.calculation;
        const Step last = calculation[calculation.outputs[output]];
        for (Step& part : calculation.steps) {
            part.type = isFloating(part.type) || ends[0] == ends[1] ? part.type : ScalarType::Double;
        }
        Enclosure exact = enclose(calculation, inputs, boundPrecision, output);
        if (!exact.isKnown() && inputs.size() == 1 && isFloating(last.type)) {
            exact = withinDomain(calculation, inputs.front(), output);
            mayBeNan = true;
        }
        if (!exact.isKnown()) {
            return {};
        }
        AllowedRange range{exact.low.toWide(), exact.high.toWide()};
        if (!isFloating(last.type)) {
            range = {std::trunc(range.low), std::trunc(range.high)};
            return range.low >= lowestOf(last.type) && range.high <= highestOf(last.type) ? range : AllowedRange();
        }
        if (std::isnan(range.low)) {
            return range;
        }
        Wide slack = 0;
        for (std::size_t end = 0; end < ends.size() && (judge.isSoleBuiltin() || isLaneOfGeometric(step.node)); ++end) {
            slack =
                std::max(slack, slackAt(judge, step.node, lane, ends[end], output, end == 0 ? range.low : range.high));
        }
        const AllowedRange rounded{Scalar::rounded(last.type, range.low - slack, last.rounding).value(),
                                   Scalar::rounded(last.type, range.high + slack, last.rounding).value()};
        // A product may be fused, and half arithmetic may be carried out in float.
        const bool mayStayWide = last.operation == operations::multiply || last.type == ScalarType::Half;
        range = mayStayWide ? hull(range, rounded) : rounded;
        range.mayBeNan = mayBeNan;
        return judge.rules().mayFlush() ? withFlush(range, last.type) : range;
    }

    /// Limits are known only for whole vectors.
    bool isLaneOfGeometric(NodeId id) const
    {
        const Builtin* builtin = m_stepper.formula()[id].builtin;
        return builtin && builtin->ofVectors;
    }

    Wide slackAt(const Judge& judge, NodeId node, std::size_t lane, const Row& inputs, std::size_t output, Wide exact)
    {
        Limit limit = isLaneOfGeometric(node) ? Limit{Limit::Kind::None} : judge.limitAt(inputs, output, exact);
        if (limit.kind == Limit::Kind::None) {
            m_found.unlimitedStep = m_stepper.matters(node, lane) ? node : m_found.unlimitedStep;
            limit = roughLimit;
        }
        if (!std::isfinite(exact)) {
            return 0;
        }
        const ScalarType type = judge.calculation().outputTypes()[output];
        // Without fusing, mad also rounds its product.
        return limit.kind == Limit::Kind::Absolute ? limit.bound
               : limit.kind == Limit::Kind::Ulp    ? limit.bound * ulpSize(type, exact)
               : limit.kind >= Limit::Kind::FusedOrNot
                   ? ulpSize(type, std::fabs(exact) + (inputs.empty() ? 0 : std::fabs(inputs.back().value())))
                   : 0;
    }

    const Stepper& m_stepper;
    const Claims& m_claims;
    const OptionSet& m_options;
    std::size_t m_width;
    std::map<const LoneOperation*, Judge> m_judges;
    std::vector<Ranges> m_nodes;
    AllowedResults m_found;
};

} // namespace

AllowedResults AllowedResults::of(const Stepper& stepper, const Claims& claims, const OptionSet& options)
{
    return Propagation(stepper, claims, options).run();
}

} // namespace ulpscope
