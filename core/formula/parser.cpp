#include "core/formula/parser.h"

#include "core/formula/expression_parser.h"
#include "core/formula/work_items.h"

#include <fmt/core.h>

#include <ranges>
#include <set>
#include <utility>

namespace ulpscope {
namespace {

/// Reads statements. They bind names to nodes, and an `if` chooses between two bindings, so the result is a tree
/// without assignments or branches.
class Parser {
public:
    Parser(std::string_view text, ScalarType type, bool isDefinition)
        : m_formula{.text = std::string(text), .type = type},
          m_tokens(text),
          m_subscripts(text),
          m_tree(m_formula, isDefinition),
          m_expressions(m_formula, m_tokens, m_tree, m_names, isDefinition)
    {
    }

    void declareInput(const std::string& name) { m_names.values[name] = m_tree.input(name, m_formula.type, {}); }
    void declareConstant(const std::string& name, Scalar value) { m_expressions.declareConstant(name, value); }

    /// Stored formulas are read without the rules that this adds, so that they keep their meaning.
    void beStrict()
    {
        m_isStrict = true;
        m_expressions.refuseChangingIndices();
    }

    Formula parse() &&
    {
        std::optional<NodeId> result;
        while (m_tokens.peek().kind != Token::Kind::End) {
            if (m_hasReturned && m_isStrict && m_tokens.peek().text != ";") {
                throw FormulaError("nothing can follow a return that is always reached.", m_tokens.peek().span);
            }
            if (!m_tokens.accept(";")) {
                result = statement();
            }
        }
        if (!m_returns.empty() && !m_hasReturned && !result) {
            throw FormulaError("where no condition holds, nothing is returned. End with a return.",
                               m_tokens.peek().span);
        }
        for (const auto& early : m_returns | std::views::reverse) {
            result = result ? m_tree.conditional(early.when, early.value, *result) : early.value;
        }
        if (!result) {
            throw FormulaError("a formula must end in an expression, such as exp(x).", m_tokens.peek().span);
        }
        m_tree.finish(*result);
        return std::move(m_formula);
    }

private:
    struct EarlyReturn {
        NodeId when;
        NodeId value;
    };

    /// The value that it leaves as the result, if it leaves one.
    std::optional<NodeId> statement()
    {
        const Token& first = m_tokens.peek();
        for (const std::string_view keyword : {"for", "while", "do", "switch"}) {
            if (first.text == keyword) {
                throw FormulaError(
                    fmt::format("a formula cannot hold '{}'. It is straight-line code, so loops and sums "
                                "over many values are out of reach. Drift repeats one step.",
                                keyword),
                    first.span);
            }
        }
        if (m_tokens.accept("if")) {
            return m_expressions.nested([this] { return skipBoundsCheck() ? guarded() : choice(); });
        }
        if (m_tokens.accept("{")) {
            return m_expressions.nested([this] { return block(); });
        }
        m_lastTarget.clear();
        const bool returns = m_tokens.accept("return");
        if (returns && m_tokens.peek().text == ";") {
            throw FormulaError("a return without a value can only guard an index, as in if (i >= n) return;",
                               first.span);
        }
        const bool returnsEarly = returns && m_path;
        m_hasReturned = m_hasReturned || returns;
        const std::optional<NodeId> value = plainStatement();
        if (m_tokens.peek().kind != Token::Kind::End && m_tokens.peek().text != "}") {
            m_tokens.expect(";", "an operator or ';'");
        }
        if (returnsEarly && value) {
            m_returns.push_back({*m_path, *value});
            return std::nullopt;
        }
        return value;
    }

    /// Takes a condition such as (i < n) if every work-item that computes anything has passed it.
    bool skipBoundsCheck()
    {
        const std::size_t start = m_tokens.position();
        const bool hasEarlierResult = !m_returns.empty() || m_hasStored;
        if (m_isStrict && m_tokens.accept("(") && m_subscripts.areBoundedBy(m_tokens.skipIndex()) &&
            m_tokens.accept(")") &&
            (nextOnlyLeaves(m_tokens) || (!hasEarlierResult && nextIsLast(m_tokens, m_names.values)))) {
            return true;
        }
        m_tokens.rewindTo(start);
        return false;
    }

    std::optional<NodeId> guarded()
    {
        if (!nextOnlyLeaves(m_tokens)) {
            return statement();
        }
        const bool isBlock = m_tokens.accept("{");
        m_tokens.accept("return");
        m_tokens.accept(";");
        if (isBlock) {
            m_tokens.expect("}", "'}'");
        }
        return m_tokens.accept("else") ? statement() : std::nullopt;
    }

    std::optional<NodeId> block()
    {
        const Names outer = m_names;
        const std::set<std::string> outerLocals = std::exchange(m_locals, {});
        std::optional<NodeId> last;
        while (!m_tokens.accept("}")) {
            if (m_tokens.peek().kind == Token::Kind::End) {
                m_tokens.unexpected("'}'");
            }
            last = m_tokens.accept(";") ? last : statement();
        }
        for (const std::string& local : std::exchange(m_locals, outerLocals)) {
            m_names.values.erase(local);
            if (outer.values.contains(local)) {
                m_names.values[local] = outer.values.at(local);
            }
        }
        m_names.declaredTypes = outer.declaredTypes;
        return last;
    }

    /// A variable, since a condition is used more than once.
    NodeId truth(NodeId condition) { return named("condition", condition, m_formula[condition].type); }

    std::optional<NodeId> branch(NodeId condition)
    {
        const std::optional<NodeId> outer =
            std::exchange(m_path, m_path ? truth(m_tree.binary(Operator::And, *m_path, condition)) : condition);
        const std::optional<NodeId> value = statement();
        m_path = outer;
        return value;
    }

    std::optional<NodeId> choice()
    {
        const SourceSpan start = m_tokens.peek().span;
        m_tokens.expect("(", "'(' after if");
        const NodeId condition = truth(m_expressions.expression());
        m_tokens.expect(")", "an operator or ')'");

        const Names before = m_names;
        const bool hadReturned = std::exchange(m_hasReturned, false);
        branch(condition);
        const bool returnsWhenTrue = std::exchange(m_hasReturned, false);
        std::string target = m_lastTarget;
        const Names whenTrue = std::exchange(m_names, before);
        if (m_tokens.accept("else")) {
            branch(truth(m_tree.unary(Operator::Not, condition, m_formula[condition].span)));
            target = m_lastTarget.empty() ? target : m_lastTarget;
        }

        m_hasReturned = hadReturned || (returnsWhenTrue && m_hasReturned);
        const SourceSpan span = m_tokens.spanFrom(start);
        const Names whenFalse = std::exchange(m_names, before);
        std::map<std::string, NodeId> assigned = whenTrue.values;
        assigned.insert(whenFalse.values.begin(), whenFalse.values.end());
        for (const auto& entry : assigned) {
            const std::string& name = entry.first;
            const auto valueIn = [&](const Names& side) {
                return side.values.contains(name) ? side.values.at(name)
                                                  : m_expressions.valueOf(name, span, m_formula.type);
            };
            if (const NodeId first = valueIn(whenTrue), second = valueIn(whenFalse); first != second) {
                const NodeId chosen = m_tree.conditional(condition, first, second);
                m_formula.nodes[chosen.value].span = span;
                bind(name, chosen);
            }
        }
        m_lastTarget = target;
        return m_names.values.contains(target) ? std::optional(m_names.values.at(target)) : std::nullopt;
    }

    void skipQualifiers()
    {
        static const std::set<std::string_view> qualifiers{"const", "static", "private", "__private", "auto"};
        while (qualifiers.contains(m_tokens.peek().text) && m_tokens.peek(1).kind == Token::Kind::Name) {
            m_tokens.take();
        }
    }

    std::optional<NodeId> plainStatement()
    {
        skipQualifiers();
        if (const auto type = m_expressions.acceptType()) {
            skipQualifiers();
            std::optional<NodeId> last = declarator(*type);
            while (m_tokens.accept(",")) {
                last = declarator(*type);
            }
            return last;
        }
        const std::size_t start = m_tokens.position();
        const SourceSpan span = m_tokens.peek().span;
        m_tokens.accept("*");
        if (m_tokens.peek().kind == Token::Kind::Name) {
            const std::string target = m_expressions.place();
            const std::string_view symbol = m_tokens.peek().text;
            if (symbol == "=" || symbol == "+=" || symbol == "-=" || symbol == "*=" || symbol == "/=") {
                return assignment(target, m_tokens.spanFrom(span));
            }
        }
        m_tokens.rewindTo(start);
        return m_expressions.expression();
    }

    std::optional<NodeId> declarator(ScalarType type)
    {
        const std::string name = m_expressions.plainName();
        m_names.declaredTypes[name] = type;
        m_locals.insert(name);
        if (m_tokens.accept("=")) {
            // Where a work-item is says nothing about its arithmetic. Such a variable is an input, if it is used.
            const std::size_t start = m_tokens.position();
            const std::string value = m_tokens.skipIndex();
            if (!asksOpenClsPosition(value) && !(m_isStrict && asksCudasPosition(value))) {
                m_tokens.rewindTo(start);
                return bind(name, m_expressions.expression());
            }
        }
        m_expressions.forget(name);
        return std::nullopt;
    }

    NodeId assignment(const std::string& target, SourceSpan span)
    {
        const std::string_view symbol = m_tokens.take().text;
        m_hasStored = true;
        if (symbol == "=") {
            return bind(target, m_expressions.expression());
        }
        const NodeId before = m_expressions.valueOf(target, span, m_formula.type);
        const NodeId after =
            m_tree.binary(*fromName<Operator>(symbol.substr(0, 1)), before, m_expressions.expression());
        m_formula.nodes[after.value].span = m_tokens.spanFrom(span);
        return bind(target, after);
    }

    NodeId named(const std::string& name, NodeId value, ScalarType type)
    {
        const NodeId variable = m_tree.variable(value, type);
        m_formula.nodes[variable.value].name = name;
        return variable;
    }

    NodeId bind(const std::string& name, NodeId value)
    {
        // In a pasted `a = 1;` the variable is far more likely a float than an integer.
        const Node& node = m_formula[value];
        const bool isFloatingName = isFloating(node.type) || node.kind == Node::Kind::Literal;
        const ScalarType type = m_expressions.declaredType(name).value_or(isFloatingName ? m_formula.type : node.type);
        m_lastTarget = name;
        return m_names.values[name] = named(name, value, type);
    }

    Formula m_formula;
    TokenCursor m_tokens;
    Subscripts m_subscripts;
    TreeBuilder m_tree;
    Names m_names;
    ExpressionParser m_expressions;
    std::set<std::string> m_locals; ///< Declared in the innermost block.
    std::string m_lastTarget;       ///< What the last statement assigned to, if anything.
    std::optional<NodeId> m_path;   ///< Inside an `if`, what must hold to get here.
    std::vector<EarlyReturn> m_returns;
    bool m_hasReturned = false; ///< On every way to here, within the innermost branch.
    bool m_isStrict = false;
    bool m_hasStored = false; ///< In anything but a declaration.
};

std::string_view checkedLength(std::string_view text)
{
    if (text.size() > maxFormulaBytes) {
        throw FormulaError(fmt::format("the formula is longer than {} KB.", maxFormulaBytes / 1024),
                           {maxFormulaBytes, text.size()});
    }
    return text;
}

} // namespace

Formula parseFormula(std::string_view text, ScalarType type)
{
    Parser parser(checkedLength(text), type, false);
    parser.beStrict();
    return std::move(parser).parse();
}

Formula parseStoredFormula(std::string_view text, ScalarType type)
{
    return Parser(checkedLength(text), type, false).parse();
}

Formula parseDefinition(std::string_view text, const std::vector<std::string>& inputs, ScalarType type)
{
    // Doubles hold every constant of the catalogue. No step of a definition is rounded to them.
    Parser parser(text, ScalarType::Double, true);
    for (const std::string& name : inputs) {
        parser.declareInput(name);
    }
    parser.declareConstant("below_one",
                           Scalar::rounded(ScalarType::Double, Scalar::rounded(type, 1).neighbour(-1).value()));
    parser.declareConstant("smallest_normal", Scalar::rounded(ScalarType::Double, formatOf(type).smallestNormal));
    return std::move(parser).parse();
}

} // namespace ulpscope
