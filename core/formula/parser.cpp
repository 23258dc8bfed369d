#include "core/formula/parser.h"

#include "core/base/text.h"
#include "core/formula/lexer.h"
#include "core/formula/tree_builder.h"

#include <fmt/core.h>

#include <algorithm>
#include <map>

namespace ulpscope {
namespace {

/// A Pratt parser. Statements bind names to nodes, so the result is a tree without assignments.
class Parser {
public:
    Parser(std::string_view text, ScalarType type, bool isDefinition)
        : m_formula{.text = std::string(text), .type = type},
          m_tokens(tokenize(text)),
          m_tree(m_formula, isDefinition),
          m_isDefinition(isDefinition)
    {
    }

    void declareInput(const std::string& name) { m_values[name] = m_tree.input(name, m_formula.type, {}); }
    void declareConstant(const std::string& name, Scalar value) { m_constants[name] = value; }

    Formula parse() &&
    {
        std::optional<NodeId> result;
        while (peek().kind != Token::Kind::End) {
            if (!accept(";")) {
                result = statement();
                if (peek().kind != Token::Kind::End) {
                    expect(";", "an operator or ';'");
                }
            }
        }
        if (!result) {
            throw FormulaError("a formula must end in an expression, such as exp(x).", peek().span);
        }
        const NodeId stored = isFloating(m_formula[*result].type) ? m_tree.promoted(*result, m_formula.type) : *result;
        m_formula.outputs.insert(m_formula.outputs.begin(), {"result", m_formula[stored].type, stored});
        shortenArrayNames();
        return std::move(m_formula);
    }

private:
    const Token& peek(std::size_t ahead = 0) const { return m_tokens[std::min(m_next + ahead, m_tokens.size() - 1)]; }

    const Token& take()
    {
        const Token& token = peek();
        m_next = std::min(m_next + 1, m_tokens.size() - 1);
        return token;
    }

    bool accept(std::string_view text)
    {
        const bool found = peek().text == text;
        m_next += found ? 1 : 0;
        return found;
    }

    [[noreturn]] void unexpected(std::string_view wanted) const
    {
        const Token& token = peek();
        if (token.text == "^") {
            throw FormulaError("^ is not a power in OpenCL C. Use pow(x, y).", token.span);
        }
        const std::string found =
            token.kind == Token::Kind::End ? "the formula ends" : fmt::format("found '{}'", token.text);
        throw FormulaError(fmt::format("expected {}, but {}.", wanted, found), token.span);
    }

    void expect(std::string_view text, std::string_view wanted)
    {
        if (!accept(text)) {
            unexpected(wanted);
        }
    }

    SourceSpan spanFrom(SourceSpan start) const { return {start.begin, m_tokens[m_next - 1].span.end}; }

    std::optional<ScalarType> typeNamedBy(const Token& token) const
    {
        return m_isDefinition && token.text == "T" ? m_formula.type : fromName<ScalarType>(token.text);
    }

    /// Nothing, for a declaration without a value.
    std::optional<NodeId> statement()
    {
        for (const std::string_view keyword : {"for", "while", "do", "if", "switch"}) {
            if (peek().text == keyword) {
                throw FormulaError(fmt::format("a formula cannot hold '{}'. It is straight-line code; choose between "
                                               "values with c ? a : b.",
                                               keyword),
                                   peek().span);
            }
        }
        accept("return");
        accept("const");
        if (const auto type = typeNamedBy(peek())) {
            take();
            std::optional<NodeId> last = declarator(*type);
            while (accept(",")) {
                last = declarator(*type);
            }
            return last;
        }
        if (peek().kind == Token::Kind::Name) {
            const std::size_t start = m_next;
            const SourceSpan span = peek().span;
            const std::string target = place();
            const std::string_view symbol = peek().text;
            if (symbol == "=" || symbol == "+=" || symbol == "-=" || symbol == "*=" || symbol == "/=") {
                return assignment(target, spanFrom(span));
            }
            m_next = start;
        }
        return expression();
    }

    std::optional<NodeId> declarator(ScalarType type)
    {
        const std::string name = plainName();
        m_declaredTypes[name] = type;
        if (!accept("=")) {
            m_values.erase(name);
            return std::nullopt;
        }
        return bind(name, expression());
    }

    NodeId assignment(const std::string& target, SourceSpan span)
    {
        const std::string_view symbol = take().text;
        if (symbol == "=") {
            return bind(target, expression());
        }
        const NodeId before = valueOf(target, span, m_formula.type);
        return bind(target, m_tree.binary(*fromName<Operator>(symbol.substr(0, 1)), before, expression()));
    }

    NodeId bind(const std::string& name, NodeId value)
    {
        // In a pasted `a = 1;` the variable is far more likely a float than an integer.
        const Node& node = m_formula[value];
        const bool isFloatingName = isFloating(node.type) || node.kind == Node::Kind::Literal;
        const ScalarType type = declaredType(name).value_or(isFloatingName ? m_formula.type : node.type);
        return m_values[name] = m_tree.variable(value, type);
    }

    std::optional<ScalarType> declaredType(const std::string& name) const
    {
        const auto declared = m_declaredTypes.find(split(name, '[').front());
        return declared == m_declaredTypes.end() ? std::nullopt : std::optional(declared->second);
    }

    std::string plainName()
    {
        if (peek().kind != Token::Kind::Name || typeNamedBy(peek())) {
            unexpected("a name");
        }
        return std::string(take().text);
    }

    /// A name with its subscripts and members, which only tell one input from another.
    std::string place()
    {
        std::string name = plainName();
        while (true) {
            if (peek().text == "." || peek().text == "->") {
                name += take().text;
                name += plainName();
            } else if (peek().text == "[") {
                name += subscript();
            } else {
                return name;
            }
        }
    }

    std::string subscript()
    {
        std::string text;
        int open = 0;
        do {
            if (peek().kind == Token::Kind::End) {
                unexpected("']'");
            }
            open += peek().text == "[" ? 1 : peek().text == "]" ? -1 : 0;
            text += take().text;
        } while (open > 0);
        return text;
    }

    /// `v[i]` is called `v` unless another input is also part of v.
    void shortenArrayNames()
    {
        const std::vector<Port> inputs = m_formula.inputs;
        for (Port& input : m_formula.inputs) {
            const std::string array = split(input.name, '[').front();
            if (std::ranges::count(inputs, array, [](const Port& other) { return split(other.name, '[').front(); }) ==
                1) {
                input.name = array;
            }
        }
    }

    NodeId valueOf(const std::string& name, SourceSpan span, ScalarType typeIfNew)
    {
        if (const auto known = m_values.find(name); known != m_values.end()) {
            return known->second;
        }
        if (const auto constant = m_constants.contains(name) ? m_constants[name] : findConstant(name)) {
            return m_tree.literal(*constant, span);
        }
        if (m_formula.inputs.size() == maxFormulaInputs && !m_isDefinition) {
            throw FormulaError(fmt::format("a formula can have at most {} inputs.", maxFormulaInputs), span);
        }
        return m_values[name] = m_tree.input(name, declaredType(name).value_or(typeIfNew), span);
    }

    template <typename Parse>
    NodeId nested(Parse parseInside)
    {
        if (++m_depth > maxFormulaDepth) {
            throw FormulaError(fmt::format("the formula is more than {} levels deep.", maxFormulaDepth), peek().span);
        }
        const NodeId inside = parseInside();
        --m_depth;
        return inside;
    }

    NodeId innerExpression()
    {
        return nested([this] { return expression(); });
    }

    NodeId expression()
    {
        const NodeId condition = operation(1);
        if (!accept("?")) {
            return condition;
        }
        const NodeId whenTrue = innerExpression();
        expect(":", "':'");
        return m_tree.conditional(condition, whenTrue, innerExpression());
    }

    NodeId operation(int leastPrecedence)
    {
        NodeId left = operand();
        while (true) {
            const auto symbol = fromName<Operator>(peek().text);
            if (!symbol || *symbol == Operator::Not || precedenceOf(*symbol) < leastPrecedence) {
                return left;
            }
            take();
            left = m_tree.binary(*symbol, left, operation(precedenceOf(*symbol) + 1));
        }
    }

    NodeId operand()
    {
        const SourceSpan start = peek().span;
        const auto inner = [this] { return nested([this] { return operand(); }); };
        if (accept("-")) {
            return m_tree.unary(Operator::Negate, inner(), start);
        }
        if (accept("!")) {
            return m_tree.unary(Operator::Not, inner(), start);
        }
        if (accept("+")) {
            return inner();
        }
        if (accept("(")) {
            const auto type = typeNamedBy(peek());
            if (type) {
                take();
                expect(")", "')'");
                return m_tree.cast(inner(), *type, start);
            }
            const NodeId inside = innerExpression();
            expect(")", "an operator or ')'");
            if (!m_formula[inside].arguments.empty() && m_formula[inside].kind != Node::Kind::Variable) {
                m_formula.nodes[inside.value].span = spanFrom(start);
            }
            return inside;
        }
        if (peek().kind == Token::Kind::Number) {
            return m_tree.literal(literalValue(take()), start);
        }
        if (peek().kind != Token::Kind::Name) {
            unexpected("a number, a name or '('");
        }
        if (peek(1).text == "(") {
            return call();
        }
        const std::string name = place();
        return valueOf(name, spanFrom(start), m_formula.type);
    }

    const Builtin* callable(std::string_view name) const
    {
        const Builtin* builtin = findBuiltin(name);
        return builtin && (m_isDefinition || !builtin->isInternal()) ? builtin : nullptr;
    }

    [[noreturn]] void unknownFunction(const Token& name) const
    {
        std::vector<std::string> known;
        for (const Builtin& builtin : builtins()) {
            if (!builtin.isOperator() && !builtin.isInternal()) {
                known.push_back(builtin.name);
            }
        }
        const std::string guess = name.text == "abs"  ? "fabs"
                                  : name.text == "ln" ? "log"
                                                      : closestWord(name.text, known);
        throw FormulaError(fmt::format("there is no function '{}'.{}", name.text,
                                       guess.empty() ? "" : fmt::format(" Did you mean '{}'?", guess)),
                           name.span);
    }

    NodeId call()
    {
        const Token& name = take();
        const Builtin* builtin = callable(name.text);
        std::optional<ScalarType> generic;
        if (!builtin && name.text.ends_with('f')) {
            builtin = callable(name.text.substr(0, name.text.size() - 1));
            generic = ScalarType::Float;
        }
        if (!builtin) {
            unknownFunction(name);
        }
        const auto expectNext = [&](std::string_view symbol) {
            expect(symbol, fmt::format("'{}', as in {}", symbol, builtin->probeFormula()));
        };

        take();
        std::vector<NodeId> arguments;
        for (const Slot& parameter : builtin->parameters) {
            if (!arguments.empty()) {
                expectNext(",");
            }
            arguments.push_back(argument(parameter));
        }
        std::string pointee;
        if (builtin->outputs.size() > 1) {
            expectNext(",");
            expectNext("&");
            pointee = plainName();
        }
        expectNext(")");

        const NodeId result = m_tree.call(*builtin, std::move(arguments), generic, spanFrom(name.span));
        if (!pointee.empty()) {
            const NodeId second = m_values[pointee] = m_tree.secondOutput(result);
            m_formula.outputs.push_back({pointee, m_formula[second].type, second});
        }
        return result;
    }

    /// A new name passed alone takes the parameter's type, so that the n of ldexp(x, n) is an integer.
    NodeId argument(const Slot& parameter)
    {
        if (peek().kind == Token::Kind::Name && (peek(1).text == "," || peek(1).text == ")")) {
            const SourceSpan span = peek().span;
            return valueOf(plainName(), span, parameter.typeFor(m_formula.type));
        }
        return innerExpression();
    }

    Formula m_formula;
    std::vector<Token> m_tokens;
    TreeBuilder m_tree;
    bool m_isDefinition;
    std::size_t m_next = 0;
    int m_depth = 0;
    std::map<std::string, NodeId> m_values;
    std::map<std::string, Scalar> m_constants;
    std::map<std::string, ScalarType> m_declaredTypes;
};

} // namespace

Formula parseFormula(std::string_view text, ScalarType type)
{
    if (text.size() > maxFormulaBytes) {
        throw FormulaError(fmt::format("the formula is longer than {} KB.", maxFormulaBytes / 1024),
                           {maxFormulaBytes, text.size()});
    }
    return Parser(text, type, false).parse();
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
    return std::move(parser).parse();
}

} // namespace ulpscope
