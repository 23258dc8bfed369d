#pragma once

#include "core/math/formula/cuda_names.h"
#include "core/math/formula/parser.h"
#include "core/math/formula/token_cursor.h"
#include "core/math/formula/tree_builder.h"

#include <map>

namespace ulpscope {

/// What the names of a formula stand for at one place in it.
struct Names {
    std::map<std::string, NodeId> values;
    std::map<std::string, ScalarType> declaredTypes;
};

/// A Pratt parser. A name that stands for nothing becomes an input.
class ExpressionParser {
public:
    ExpressionParser(Formula& formula, TokenCursor& tokens, TreeBuilder& tree, Names& names, bool isDefinition)
        : m_formula(formula), m_tokens(tokens), m_tree(tree), m_names(names), m_isDefinition(isDefinition)
    {
    }

    void declareConstant(const std::string& name, Scalar value) { m_constants[name] = value; }

    NodeId expression();
    /// The type whose name comes next, if one does.
    std::optional<ScalarType> acceptType();
    std::string plainName();
    /// A name with its subscripts and members, which only tell one input from another.
    std::string place(bool isDeclaration = false);
    NodeId valueOf(const std::string& name, SourceSpan span, ScalarType typeIfNew);
    std::optional<ScalarType> declaredType(const std::string& name) const;
    std::optional<NodeId> inputFor(const std::string& name) const;
    /// Makes the name stand for a new input when it is next used.
    void forget(const std::string& name);

    template <typename Parse>
    auto nested(Parse parseInside)
    {
        if (++m_depth > maxFormulaDepth) {
            refuseDepth();
        }
        auto inside = parseInside();
        --m_depth;
        return inside;
    }

private:
    bool isCurrent() const { return m_formula.syntax == Syntax::Current; }
    bool nextIsWorkItemFunction() const;
    [[noreturn]] void refuseDepth() const;
    /// Gives a node that was just made the text from `start`, since its operands may have been named elsewhere.
    NodeId spanning(NodeId node, SourceSpan start);
    void checkIndex(const std::string& element, SourceSpan span);
    NodeId innerExpression();
    NodeId operation(int leastPrecedence);
    NodeId operand();
    NodeId parenthesised(SourceSpan start);

    NodeId call();
    NodeId builtinCall(const Builtin& builtin, std::optional<ScalarType> generic, SourceSpan start);
    NodeId conversionCall(const Conversion& conversion, std::optional<ScalarType> from, SourceSpan start);
    NodeId fencedCall(const FencedOperation& fenced, SourceSpan start);
    NodeId geometricCall(const Builtin& builtin, SourceSpan start);
    NodeId selectCall(SourceSpan start);
    NodeId argument(ScalarType typeIfNew);
    NodeId lastArgument(ScalarType typeIfNew);
    const Builtin* callable(std::string_view name) const;

    Formula& m_formula;
    TokenCursor& m_tokens;
    TreeBuilder& m_tree;
    Names& m_names;
    bool m_isDefinition;
    int m_depth = 0;
    std::map<std::string, NodeId> m_inputs;
    std::map<std::string, Scalar> m_constants;
    /// For each element, what the names in its index stood for when it was first spelled.
    std::map<std::string, std::vector<std::size_t>> m_indices;
};

} // namespace ulpscope
