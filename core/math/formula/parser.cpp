#include "core/math/formula/parser.h"

#include "core/math/formula/expression_parser.h"
#include "core/math/formula/work_items.h"

#include <fmt/core.h>

#include <algorithm>
#include <ranges>
#include <set>
#include <utility>

namespace ulpscope {
namespace {

/// Reads statements. They bind names to nodes, and an `if` chooses between two bindings, so the result is a tree
/// without assignments or branches.
class Parser {
public:
    Parser(std::string_view text, ScalarType type, Syntax syntax, bool isDefinition)
        : m_formula{.text = std::string(text), .type = type, .syntax = syntax},
          m_tokens(text),
          m_subscripts(text, syntax),
          m_tree(m_formula, isDefinition),
          m_expressions(m_formula, m_tokens, m_tree, m_names, m_subscripts, isDefinition)
    {
    }

    void declareInput(const std::string& name) { m_names.values[name] = m_tree.input(name, m_formula.type, {}); }
    void declareConstant(const std::string& name, Scalar value) { m_expressions.declareConstant(name, value); }

    Formula parse() &&
    {
        std::optional<NodeId> result;
        while (m_tokens.peek().kind != Token::Kind::End) {
            if (!m_tokens.accept(";")) {
                if (m_formula.syntax != Syntax::Format1) {
                    refuseUnreachable();
                }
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
        if (isCurrent()) {
            refuseNarrowing(*result, "the result");
            const std::vector<bool> isUsed = nodesBehind(*result);
            refuseLostStores(isUsed);
            refuseDependentIndices(isUsed);
            addAssignedInputs();
        }
        m_tree.finish(*result);
        if (isCurrent()) {
            m_formula.declaredWidth = checkVectors(m_formula, m_tokens.all());
        }
        return std::move(m_formula);
    }

private:
    struct EarlyReturn {
        NodeId when;
        NodeId value;
        std::map<NodeId, NodeId> assigned; ///< The values of the inputs that had been assigned by then.
    };

    /// A variable whose initialiser was passed over.
    struct IndexVariable {
        IndexArithmetic initialiser;
        SourceSpan span;
    };

    bool isCurrent() const { return m_formula.syntax == Syntax::Current; }

    void refuseUnreachable() const
    {
        if (m_hasReturned) {
            throw FormulaError("nothing can follow a return that is always reached.", m_tokens.peek().span);
        }
    }

    /// Double inputs would overflow or lose their digits in a float that the text never asked for.
    void refuseNarrowing(NodeId value, std::string_view destination) const
    {
        const ScalarType type = m_formula[value].type;
        const auto input = std::ranges::find(m_formula.inputs, type, &Port::type);
        if (isFloating(type) && byteSize(type) > byteSize(m_formula.type) && input != m_formula.inputs.end()) {
            throw FormulaError(fmt::format("{0} is declared {1}, but {2} would be stored as a {3}, the chosen type. "
                                           "Choose the type {1}, or cast the value to {3}.",
                                           input->name, nameOf(type), destination, nameOf(m_formula.type)),
                               m_formula[value].span);
        }
    }

    /// For each node, whether the result or a further output depends on it.
    std::vector<bool> nodesBehind(NodeId result) const
    {
        std::vector<bool> isUsed(m_formula.nodes.size());
        isUsed[result.value] = true;
        for (const Port& output : m_formula.outputs) {
            isUsed[output.node.value] = true;
        }
        for (std::size_t id = isUsed.size(); id-- > 0;) {
            for (const NodeId argument : m_formula.nodes[id].arguments) {
                isUsed[argument.value] = isUsed[argument.value] || isUsed[id];
            }
        }
        return isUsed;
    }

    std::string spellingOf(const std::string& place) const
    {
        return m_storedInMemory.contains(place) ? m_storedInMemory.at(place) : place;
    }

    /// A text that ends in a bare expression has said which value it wants. A plain name that is an input or a
    /// subscript is a variable, not a result.
    void refuseLostStores(const std::vector<bool>& isUsed) const
    {
        if (m_endsInExpression) {
            return;
        }
        for (const auto& [name, stores] : m_names.stores) {
            const bool isVariable =
                !m_storedInMemory.contains(name) && (m_expressions.inputFor(name) || m_subscripts.contains(name));
            const auto lost = std::ranges::find_if(stores, [&](NodeId store) { return !isUsed[store.value]; });
            if (!isVariable && lost != stores.end() && name != m_lastTarget) {
                throw FormulaError(
                    fmt::format("a formula has one result, so the store to {} would be lost beside {}. "
                                "Remove one of them, or end with the value to measure.",
                                spellingOf(name),
                                m_lastTarget.empty() ? "the last value" : "the store to " + spellingOf(m_lastTarget)),
                    m_formula[*lost].span);
            }
        }
    }

    /// An index variable can stand as an input only if nothing else that is used determines it.
    void refuseDependentIndices(const std::vector<bool>& isUsed) const
    {
        std::set<std::string> indices;
        for (const Port& input : m_formula.inputs) {
            if (isUsed[input.node.value] && threadIndexType(input.name)) {
                indices.insert(input.name);
            }
        }
        for (const Port& input : m_formula.inputs) {
            const auto variable = m_indexVariables.find(input.name);
            if (variable == m_indexVariables.end() || !isUsed[input.node.value]) {
                continue;
            }
            for (const std::string& index : variable->second.initialiser.threadIndices) {
                if (!indices.insert(index).second || variable->second.initialiser.hasOtherOperands) {
                    throw FormulaError(fmt::format("{0} is computed from the thread index {1} and used as a value. "
                                                   "Write its expression where it is used, or remove its initialiser "
                                                   "to make {0} an input.",
                                                   input.name, index),
                                       variable->second.span);
                }
            }
        }
    }

    /// From each input that has been assigned to its present value.
    std::map<NodeId, NodeId> assignedValues() const
    {
        std::map<NodeId, NodeId> values;
        for (const Port& input : m_formula.inputs) {
            const auto hidden = m_hiddenInputs.find(input.name);
            const auto bound = m_names.values.find(input.name);
            if (hidden != m_hiddenInputs.end()) {
                values[input.node] = hidden->second;
            } else if (bound != m_names.values.end()) {
                values[input.node] = bound->second;
            }
        }
        return values;
    }

    void addAssignedInputs()
    {
        const std::map<NodeId, NodeId> atEnd = assignedValues();
        for (const Port& input : m_formula.inputs) {
            const auto valueIn = [&](const std::map<NodeId, NodeId>& values) {
                return values.contains(input.node) ? values.at(input.node) : input.node;
            };
            NodeId value = valueIn(atEnd);
            for (const EarlyReturn& early : m_returns | std::views::reverse) {
                if (const NodeId then = valueIn(early.assigned); then != value) {
                    value = named(input.name, m_tree.conditional(early.when, then, value), input.type);
                }
            }
            if (value != input.node) {
                value = m_formula[value].type == input.type ? value : named(input.name, value, input.type);
                m_formula.assignedInputs.push_back({input.name, input.type, value});
            }
        }
    }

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
        refuseFunctionDefinition(m_tokens.all(), m_tokens.position());
        if (m_tokens.accept("if")) {
            return m_expressions.nested([this] { return skipBoundsCheck() ? guarded() : choice(); });
        }
        if (m_tokens.accept("{")) {
            return m_expressions.nested([this] { return block(); });
        }
        m_lastTarget.clear();
        const bool returns = m_tokens.accept("return");
        if (returns && m_tokens.peek().text == ";") {
            throw FormulaError("this return without a value leaves some inputs with no result, or with an earlier one. "
                               "Remove it, or return a value.",
                               first.span);
        }
        const bool returnsEarly = returns && m_path;
        m_hasReturned = m_hasReturned || returns;
        m_endsInExpression = false;
        const std::size_t outputs = m_formula.outputs.size();
        const std::optional<NodeId> value = plainStatement();
        if (m_tokens.peek().kind != Token::Kind::End && m_tokens.peek().text != "}") {
            m_tokens.expect(";", "an operator or ';'");
        }
        if (m_endsInExpression) {
            const bool storesHalf = m_formula[*value].conversion.spelling == Conversion::Spelling::StoreHalf;
            m_endsInExpression = !returns && !storesHalf;
            const auto rest = std::span(m_tokens.all()).subspan(m_tokens.position());
            const bool isLast = !m_path && std::ranges::all_of(rest, [](const Token& token) {
                return isOneOf(token.text, {";", "}", ""});
            });
            if (isCurrent() && m_endsInExpression && !isLast && m_formula.outputs.size() == outputs) {
                throw FormulaError("the value of this statement would be dropped. Assign it, return it or remove it.",
                                   m_tokens.spanFrom(first.span));
            }
        }
        if (returnsEarly && value) {
            m_returns.push_back({*m_path, *value, assignedValues()});
            return std::nullopt;
        }
        return value;
    }

    /// Takes a condition such as (i < n) if every work-item that computes anything has passed it.
    bool skipBoundsCheck()
    {
        const std::size_t start = m_tokens.position();
        const bool hasEarlierResult = !m_returns.empty() || m_hasStored;
        if (m_formula.syntax != Syntax::Format1 && m_tokens.accept("(")) {
            const bool isBound = m_subscripts.areBoundedBy(m_tokens.skipIndex());
            const std::span<const Token> condition = m_tokens.since(start + 1);
            const bool isClosed = m_tokens.accept(")");
            const bool mayLeave = isCurrent() ? m_returns.empty() && m_storedInMemory.empty() &&
                                                    (isBound || m_subscripts.isUnrelated(condition))
                                              : isBound;
            if (isClosed &&
                (nextOnlyLeaves(m_tokens) ? mayLeave
                                          : isBound && !hasEarlierResult && nextIsLast(m_tokens, m_names.values))) {
                for (const Token& token : isCurrent() ? condition : std::span<const Token>()) {
                    m_expressions.noteBound(token.text);
                }
                return true;
            }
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
        const std::map<std::string, NodeId> outerHidden = m_hiddenInputs;
        const Names* const outerBlock = std::exchange(m_atBlockStart, &outer);
        std::optional<NodeId> last;
        while (!m_tokens.accept("}")) {
            if (m_tokens.peek().kind == Token::Kind::End) {
                m_tokens.unexpected("'}'");
            }
            if (m_tokens.accept(";")) {
                continue;
            }
            if (isCurrent()) {
                refuseUnreachable();
            }
            last = statement();
        }
        m_atBlockStart = outerBlock;
        m_hiddenInputs = outerHidden;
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
    NodeId truth(NodeId condition) { return named(std::string(conditionName), condition, m_formula[condition].type); }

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
        m_names.stores = whenFalse.stores;
        for (const auto& [name, stores] : whenTrue.stores) {
            m_names.stores[name].insert(stores.begin(), stores.end());
        }
        m_endsInExpression = false;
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

    /// Whether `auto` was among them.
    bool skipQualifiers()
    {
        bool isAuto = false;
        while (isOneOf(m_tokens.peek().text, {"const", "static", "private", "__private", "auto"}) &&
               m_tokens.peek(1).kind == Token::Kind::Name) {
            const Token& qualifier = m_tokens.take();
            if (isCurrent() && qualifier.text == "static" && !m_tokens.peek().text.starts_with("const")) {
                throw FormulaError("a static variable keeps its value between calls, which is not supported. Make it "
                                   "const, or make it an input.",
                                   qualifier.span);
            }
            isAuto = isAuto || qualifier.text == "auto";
        }
        return isAuto;
    }

    std::optional<NodeId> plainStatement()
    {
        const bool isAuto = skipQualifiers() && isCurrent();
        if (const auto type = m_expressions.acceptType(); type || isAuto) {
            skipQualifiers();
            std::optional<NodeId> last = declarator(type);
            while (m_tokens.accept(",")) {
                last = declarator(type);
            }
            return last;
        }
        const std::size_t start = m_tokens.position();
        const SourceSpan span = m_tokens.peek().span;
        const bool isDereferenced = m_tokens.accept("*");
        if (m_tokens.peek().kind == Token::Kind::Name && m_tokens.peek(1).text != "(") {
            const std::string target = m_expressions.place(isDereferenced);
            if (isAssignment(m_tokens.peek().text)) {
                const NodeId value = assignment(target, m_tokens.spanFrom(span));
                noteStore(target, isDereferenced, value);
                return value;
            }
        }
        m_tokens.rewindTo(start);
        m_endsInExpression = true;
        return m_expressions.expression();
    }

    void noteStore(const std::string& target, bool isDereferenced, NodeId value)
    {
        const bool isInMemory = isDereferenced || target != rootName(target);
        if (isInMemory) {
            m_storedInMemory[target] = isDereferenced ? "*" + target : target;
            m_expressions.places().noteStore(m_storedInMemory[target]);
        }
        if (isInMemory || !m_names.declaredTypes.contains(target)) {
            m_names.stores[target] = {value};
        }
    }

    /// Without a type, it takes that of its value.
    std::optional<NodeId> declarator(std::optional<TypeName> type)
    {
        const SourceSpan span = m_tokens.peek().span;
        const std::string name = m_expressions.plainName();
        if (isCurrent() && m_atBlockStart && !m_locals.contains(name)) {
            hideOuter(name, span);
        }
        m_locals.insert(name);
        if (type) {
            m_names.declaredTypes[name] = *type;
        } else if (m_tokens.peek().text != "=") {
            m_tokens.unexpected("'=' after auto and a name");
        }
        if (!m_tokens.accept("=") || skipThreadIndex(name, type, span)) {
            m_expressions.forget(name);
            return std::nullopt;
        }
        if (isCurrent()) {
            m_expressions.places().note(name, false, span);
        }
        const NodeId value = m_expressions.expression();
        m_names.declaredTypes[name] = type.value_or(TypeName{m_formula[value].type});
        return bind(name, value);
    }

    /// The end of a block restores the value that a name had at its start.
    void hideOuter(const std::string& name, SourceSpan span)
    {
        const auto valueIn = [&](const Names& names) {
            return names.values.contains(name) ? std::optional(names.values.at(name)) : std::nullopt;
        };
        if (valueIn(m_names) != valueIn(*m_atBlockStart)) {
            throw FormulaError(fmt::format("{} is assigned and then declared again in one block. Give the second one "
                                           "another name.",
                                           name),
                               span);
        }
        if (const auto input = m_expressions.inputFor(name)) {
            m_hiddenInputs.try_emplace(name, valueIn(m_names).value_or(*input));
        }
    }

    /// Where a work-item is says nothing about its arithmetic. Such a variable is an input, if it is used.
    bool skipThreadIndex(const std::string& name, std::optional<TypeName> type, SourceSpan span)
    {
        if (isCurrent()) {
            const bool isIndex = !type || (!isFloating(type->type) && !type->isBool && !type->isVector);
            const auto initialiser = isIndex ? acceptIndexArithmetic(m_tokens) : std::nullopt;
            if (initialiser) {
                m_indexVariables[name] = {*initialiser, span};
                m_names.declaredTypes[name] =
                    type.value_or(TypeName{*threadIndexType(*initialiser->threadIndices.begin())});
            }
            return initialiser.has_value();
        }
        const std::size_t start = m_tokens.position();
        const std::string value = m_tokens.skipIndex();
        if (asksOpenClsPosition(value) || (m_formula.syntax == Syntax::Format2 && asksCudasPosition(value))) {
            return true;
        }
        m_tokens.rewindTo(start);
        return false;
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

    /// A name keeps the type that it had as an input or as a floating variable.
    ScalarType undeclaredType(const std::string& name, NodeId value) const
    {
        if (const auto input = m_expressions.inputFor(name); input && isCurrent()) {
            return m_formula[*input].type;
        }
        const auto earlier = m_names.values.find(name);
        const bool wasFloating =
            isCurrent() && earlier != m_names.values.end() && isFloating(m_formula[earlier->second].type);
        // In a pasted `a = 1;` the variable is far more likely a float than an integer.
        const Node& node = m_formula[value];
        return wasFloating || isFloating(node.type) || node.kind == Node::Kind::Literal ? m_formula.type : node.type;
    }

    NodeId bind(const std::string& name, NodeId value)
    {
        const std::optional<TypeName> declared = m_expressions.declaredType(name);
        if (isCurrent() && !declared) {
            refuseNarrowing(value, name);
        }
        const ScalarType type = declared ? declared->type : undeclaredType(name, value);
        m_lastTarget = name;
        return m_names.values[name] =
                   named(name, declared && declared->isBool ? m_expressions.asBool(value) : value, type);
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
    bool m_hasReturned = false;      ///< On every way to here, within the innermost branch.
    bool m_endsInExpression = false; ///< The last statement neither assigned, returned nor stored its value.
    bool m_hasStored = false;        ///< In anything but a declaration.
    std::map<std::string, std::string>
        m_storedInMemory; ///< Elements, members and pointers' targets, with their spellings.
    std::map<std::string, IndexVariable> m_indexVariables;
    const Names* m_atBlockStart = nullptr;
    std::map<std::string, NodeId> m_hiddenInputs; ///< The values of inputs whose names a block has declared again.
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

Formula parseFormula(std::string_view text, ScalarType type, Syntax syntax)
{
    return Parser(checkedLength(text), type, syntax, false).parse();
}

ScalarType impliedType(std::string_view text)
{
    try {
        const std::vector<Token> tokens = tokenize(text);
        bool declaresDouble = false;
        for (std::size_t at = 0; at + 1 < tokens.size(); ++at) {
            const Token& token = tokens[at];
            const bool isDouble = laneTypeNamed(token.text) == ScalarType::Double;
            const bool isCast =
                (isDouble && isOneOf(tokens[at + 1].text, {")", "(", ">"})) || token.text.starts_with("convert_double");
            const bool isFloat =
                token.kind == Token::Kind::Number
                    ? literalValue(token).type() == ScalarType::Float
                    : laneTypeNamed(token.text) == ScalarType::Float ||
                          (tokens[at + 1].text == "(" && token.text.find("float") != std::string::npos);
            if (isCast || isFloat) {
                return ScalarType::Float;
            }
            declaresDouble = declaresDouble || isDouble;
        }
        return declaresDouble ? ScalarType::Double : ScalarType::Float;
    } catch (const FormulaError&) {
        return ScalarType::Float;
    }
}

Formula parseDefinition(std::string_view text, const std::vector<std::string>& inputs, ScalarType type)
{
    // Doubles hold every constant of the catalogue. No step of a definition is rounded to them.
    Parser parser(text, ScalarType::Double, Syntax::Format1, true);
    for (const std::string& name : inputs) {
        parser.declareInput(name);
    }
    parser.declareConstant("below_one",
                           Scalar::rounded(ScalarType::Double, Scalar::rounded(type, 1).neighbour(-1).value()));
    parser.declareConstant("smallest_normal", Scalar::rounded(ScalarType::Double, formatOf(type).smallestNormal));
    return std::move(parser).parse();
}

} // namespace ulpscope
