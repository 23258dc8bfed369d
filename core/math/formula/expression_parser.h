#pragma once

#include "core/math/formula/parser.h"
#include "core/math/formula/refusals.h"
#include "core/math/formula/token_cursor.h"
#include "core/math/formula/tree_builder.h"
#include "core/math/formula/work_items.h"

#include <map>

namespace ulpscope {

/// A type as it was written.
struct TypeName {
    ScalarType type = ScalarType::Float; ///< For a vector, that of its lanes.
    bool isVector = false;
    bool isBool = false;
};

/// What the names of a formula stand for at one place in it.
struct Names {
    std::map<std::string, NodeId> values;
    std::map<std::string, TypeName> declaredTypes;
    /// The assignments to undeclared places that no later one has replaced on every way to here.
    std::map<std::string, std::set<NodeId>> stores;
};

/// A Pratt parser. A name that stands for nothing becomes an input.
class ExpressionParser {
public:
    ExpressionParser(Formula& formula, TokenCursor& tokens, TreeBuilder& tree, Names& names,
                     const Subscripts& subscripts, bool isDefinition)
        : m_formula(formula),
          m_tokens(tokens),
          m_tree(tree),
          m_names(names),
          m_subscripts(subscripts),
          m_isDefinition(isDefinition)
    {
    }

    void declareConstant(const std::string& name, Scalar value) { m_constants[name] = value; }

    /// A name that is compared with an index is probably an integer, but need not be.
    void noteBound(std::string_view name) { m_bounds.emplace(name); }
    Places& places() { return m_places; }

    NodeId expression();
    /// The type whose name comes next, if one does.
    std::optional<TypeName> acceptType();
    std::string plainName();
    /// A name with its subscripts and members, which only tell one input from another.
    std::string place(bool isDereferenced = false);
    NodeId valueOf(const std::string& name, SourceSpan span, ScalarType typeIfNew);
    std::optional<TypeName> declaredType(const std::string& name) const;
    std::optional<NodeId> inputFor(const std::string& name) const;
    /// What converting the value to bool gives.
    NodeId asBool(NodeId value);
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
    [[noreturn]] void refuseDepth() const;
    /// Gives a node that was just made the text from `start`, since its operands may have been named elsewhere.
    NodeId spanning(NodeId node, SourceSpan start);
    void checkIndex(const std::string& element, SourceSpan span);
    void checkOperands(Operator operation, NodeId left, NodeId right, SourceSpan span) const;
    void refuseUnknownCast() const;
    void refuseConditionalOutput(std::size_t outputsBefore) const;
    [[noreturn]] void refuseFloating(NodeId value, std::string_view function) const;
    void refuseUndeclaredFloating(NodeId value, std::string_view function) const;
    void noteComparison(NodeId index, NodeId bound);
    /// The undeclared bound that is all that makes the node floating, if there is one.
    std::optional<std::string> boundBehind(NodeId node) const;
    bool mayBeInteger(NodeId node) const { return !isFloating(m_formula[node].type) || boundBehind(node); }
    NodeId innerExpression();
    NodeId operation(int leastPrecedence);
    NodeId operand();
    NodeId parenthesised(SourceSpan start);

    NodeId call();
    NodeId builtinCall(const Builtin& builtin, std::optional<ScalarType> generic, SourceSpan start);
    NodeId conversionCall(const Conversion& conversion, std::optional<ScalarType> from, SourceSpan start);
    NodeId selectCall(SourceSpan start);
    NodeId argument(ScalarType typeIfNew);
    NodeId lastArgument(ScalarType typeIfNew);
    const Builtin* callable(std::string_view name) const;

    Formula& m_formula;
    TokenCursor& m_tokens;
    TreeBuilder& m_tree;
    Names& m_names;
    const Subscripts& m_subscripts;
    bool m_isDefinition;
    int m_depth = 0;
    std::map<std::string, NodeId> m_inputs;
    std::map<std::string, Scalar> m_constants;
    /// For each element, what the names in its index stood for when it was first spelled.
    std::map<std::string, std::vector<std::size_t>> m_indices;
    std::map<NodeId, std::string> m_halfOffsets; ///< Where vload_half reads each input.
    std::set<std::string> m_bounds;
    std::map<NodeId, std::string> m_fromBounds;
    Places m_places;
};

} // namespace ulpscope
