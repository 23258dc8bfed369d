#include "core/formula/formula.h"

#include <fmt/core.h>

#include <algorithm>

namespace ulpscope {
namespace {

bool isOperation(const Node& node, Operator operation)
{
    return node.kind == Node::Kind::Operation && node.operation == operation;
}

std::optional<SoleBuiltin> matchOperators(const Formula& formula, const Node& root)
{
    if (root.kind != Node::Kind::Operation || root.arguments.size() != 2 || !isFloating(root.type)) {
        return std::nullopt;
    }
    const Node& left = formula[root.arguments[0]];
    if (root.operation == Operator::Add && isOperation(left, Operator::Multiply)) {
        return SoleBuiltin{findBuiltin("x*y+z"), {left.arguments[0], left.arguments[1], root.arguments[1]}};
    }
    if (root.operation == Operator::Divide && left.kind == Node::Kind::Literal && left.literal.value() == 1) {
        return SoleBuiltin{findBuiltin("1/x"), {root.arguments[1]}};
    }
    return SoleBuiltin{findBuiltin(fmt::format("x{}y", nameOf(root.operation))), root.arguments};
}

} // namespace

FormulaError::FormulaError(const std::string& problem, SourceSpan where)
    : InputError(fmt::format("At character {} of the formula: {}", where.begin + 1, problem)), m_span(where)
{
}

int precedenceOf(Operator operation)
{
    using enum Operator;
    switch (operation) {
    case Or: return 1;
    case And: return 2;
    case Equal:
    case NotEqual: return 3;
    case Add:
    case Subtract: return 5;
    case Multiply:
    case Divide:
    case Modulo: return 6;
    case Negate:
    case Not: return 7;
    default: return 4;
    }
}

bool Formula::crossesLanes() const
{
    return std::ranges::any_of(nodes, [](const Node& node) { return node.builtin && node.builtin->crossesLanes(); });
}

bool Formula::needs(ScalarType wanted, Width width) const
{
    return std::ranges::any_of(nodes, [&](const Node& node) {
        using enum Node::Kind;
        const bool isSpelled = node.kind == Input || node.kind == Cast || node.kind == Variable || node.kind == Call;
        return node.type == wanted && (isSpelled || wanted != ScalarType::Double || (node.perLane && width.value > 1));
    });
}

std::optional<SoleBuiltin> soleBuiltin(const Formula& formula)
{
    NodeId rootId = formula.outputs.front().node;
    while (formula[rootId].kind == Node::Kind::Variable) {
        rootId = formula[rootId].arguments.front();
    }
    const Node& root = formula[rootId];
    auto sole =
        root.kind == Node::Kind::Call ? SoleBuiltin{root.builtin, root.arguments} : matchOperators(formula, root);
    const auto isPlain = [&](NodeId id) {
        const Node& node = formula[id];
        const bool isOwnType = node.type == formula.type || !isFloating(node.type);
        const bool isConstant = node.kind == Node::Kind::Literal && !node.literal.isSubnormal();
        return isOwnType && (node.kind == Node::Kind::Input || isConstant);
    };
    if (!sole || !sole->builtin || !sole->builtin->isProbe() || !std::ranges::all_of(sole->arguments, isPlain) ||
        sole->builtin->outputs.size() != formula.outputs.size() ||
        root.type != sole->builtin->outputs.front().typeFor(formula.type)) {
        return std::nullopt;
    }
    return sole;
}

} // namespace ulpscope
