#include "core/math/formula/expression_parser.h"

#include "core/basics/base/text.h"
#include "core/math/formula/cuda_names.h"
#include "core/math/formula/printer.h"
#include "core/math/formula/vocabulary.h"

#include <fmt/core.h>

#include <algorithm>

namespace ulpscope {
namespace {

/// The other names that kernels have for a type. A vector type stands for its lanes.
std::optional<ScalarType> typeBehindAlias(std::string_view name)
{
    using enum ScalarType;
    static const std::map<std::string_view, ScalarType> aliases{
        {"unsigned", UInt}, {"bool", Int},      {"size_t", ULong},    {"int8_t", Char},
        {"uint8_t", UChar}, {"int16_t", Short}, {"uint16_t", UShort}, {"int32_t", Int},
        {"uint32_t", UInt}, {"int64_t", Long},  {"uint64_t", ULong}};
    return aliases.contains(name) ? aliases.at(name) : laneTypeNamed(name);
}

/// As `real`, `Dtype` and `scalar_t` do.
bool soundsLikeType(std::string_view name)
{
    const std::string lower = lowerCase(name);
    const auto mentions = [&](std::string_view word) { return lower.find(word) != std::string::npos; };
    return name == "T" || lower.ends_with("_t") ||
           std::ranges::any_of(std::array{"real", "float", "double", "half", "scalar", "type"}, mentions);
}

[[noreturn]] void refuseFunction(const Token& name)
{
    if (typeBehindAlias(name.text)) {
        throw FormulaError(
            fmt::format("the function-style cast {0}(...) is not supported. Write ({0})(...).", name.text), name.span);
    }
    if (threadIndexType(fmt::format("{}(", name.text))) {
        throw FormulaError(fmt::format("the dimension of {} must be written as 0, 1 or 2.", name.text), name.span);
    }
    if (name.text.starts_with("__")) {
        // The nearest spelling would be another operation, or another rounding.
        throw FormulaError(fmt::format("the intrinsic function '{}' is not supported.", name.text), name.span);
    }
    static const std::map<std::string_view, std::string> elsewhere{
        {"ln", "log"},     {"inversesqrt", "rsqrt"}, {"lerp", "mix"},    {"power", "pow"},   {"mod", "fmod"},
        {"frac", "fract"}, {"arctan", "atan"},       {"arcsin", "asin"}, {"arccos", "acos"}, {"gamma", "tgamma"}};
    std::vector<std::string> known;
    for (const KnownName& candidate : vocabulary()) {
        if (candidate.kind == KnownName::Kind::Function) {
            known.push_back(candidate.name);
        }
    }
    const std::string guess =
        elsewhere.contains(name.text) ? elsewhere.at(name.text) : closestWord(lowerCase(name.text), known);
    throw FormulaError(fmt::format("there is no function '{}'.{}", name.text,
                                   guess.empty() ? "" : fmt::format(" Did you mean '{}'?", guess)),
                       name.span, guess);
}

} // namespace

std::optional<TypeName> ExpressionParser::acceptType()
{
    const std::string name(m_tokens.peek().text);
    const Token& next = m_tokens.peek(1);
    std::optional<ScalarType> type = m_isDefinition && name == "T" ? m_formula.type : fromName<ScalarType>(name);
    if (const auto sized = fromName<ScalarType>(next.text); name == "unsigned" && sized && !isFloating(*sized)) {
        m_tokens.take();
        type = unsignedOfSameSize(*sized);
    }
    // An alias is not reserved, so it counts only where no variable could stand.
    const Token& afterCast = m_tokens.peek(2);
    const bool isCast =
        next.text == ")" && (isCurrent() || afterCast.kind < Token::Kind::Symbol || afterCast.text == "(");
    if (!type && (next.kind == Token::Kind::Name || isCast)) {
        type = typeBehindAlias(name);
    }
    if (!type) {
        return std::nullopt;
    }
    m_tokens.take();
    return TypeName{*type, vectorWidthIn(name).has_value(), isCurrent() && name == "bool"};
}

std::string ExpressionParser::plainName()
{
    if (m_tokens.peek().kind != Token::Kind::Name || fromName<ScalarType>(m_tokens.peek().text)) {
        m_tokens.unexpected("a name");
    }
    return std::string(m_tokens.take().text);
}

std::string ExpressionParser::place(bool isDereferenced)
{
    const SourceSpan start = m_tokens.peek().span;
    std::string name = plainName();
    while (true) {
        if (m_tokens.peek().text == "." || m_tokens.peek().text == "->") {
            name += m_tokens.take().text;
            name += plainName();
        } else if (m_tokens.accept("[")) {
            const std::size_t index = m_tokens.position();
            name += "[" + m_tokens.skipIndex();
            while (m_tokens.accept(",")) {
                name += "," + m_tokens.skipIndex();
            }
            for (const Token& token : m_tokens.since(index)) {
                if (isCurrent() && (isAssignment(token.text) || isOneOf(token.text, {"++", "--"}))) {
                    throw FormulaError(fmt::format("the operator {} is not supported in a subscript. Write the index "
                                                   "out, as in v[i + 1].",
                                                   token.text),
                                       token.span);
                }
            }
            m_tokens.expect("]", "']'");
            name += "]";
            checkIndex(name, m_tokens.spanFrom(start));
        } else {
            break;
        }
    }
    if (isCurrent()) {
        m_places.note(isDereferenced ? "*" + name : name, declaredType(name).value_or(TypeName()).isVector,
                      m_tokens.spanFrom(start));
    }
    return name;
}

void ExpressionParser::checkIndex(const std::string& element, SourceSpan span)
{
    if (m_formula.syntax == Syntax::Format1) {
        return;
    }
    std::vector<std::size_t> state;
    for (const Token& token : tokenize(std::string_view(m_formula.text).substr(span.begin, span.end - span.begin))) {
        if (const auto bound = m_names.values.find(std::string(token.text)); bound != m_names.values.end()) {
            state.push_back(bound->second.value);
        } else if (token.text == "++" || token.text == "--") {
            state.push_back(span.begin);
        }
    }
    // An index may hold members and elements too.
    const std::string_view index = std::string_view(element).substr(element.find('['));
    if (isCurrent() && index.find_first_of("[.>", 1) != std::string_view::npos) {
        for (const auto& [name, value] : m_names.values) {
            if (name != rootName(name) && index.find(name) != std::string_view::npos) {
                state.push_back(value.value);
            }
        }
    }
    if (m_indices.try_emplace(element, state).first->second != state) {
        throw FormulaError(fmt::format("the index of {} has changed, so this is another element. Spell it differently, "
                                       "as in v[i + 1].",
                                       element),
                           span);
    }
}

NodeId ExpressionParser::valueOf(const std::string& name, SourceSpan span, ScalarType typeIfNew)
{
    if (isCurrent() && name != rootName(name) && !m_names.values.contains(name)) {
        m_places.noteLoad(name, span);
    }
    for (const auto* known : {&m_names.values, &m_inputs}) {
        if (const auto found = known->find(name); found != known->end()) {
            return found->second;
        }
    }
    if (const auto constant = m_constants.contains(name) ? m_constants[name] : findConstant(name)) {
        return m_tree.literal(*constant, span);
    }
    if (m_formula.inputs.size() == maxFormulaInputs && !m_isDefinition) {
        throw FormulaError(fmt::format("a formula can have at most {} inputs.", maxFormulaInputs), span);
    }
    if (isCurrent()) {
        refuseReservedName(name, span);
        for (const Port& input : m_formula.inputs) {
            if (input.name == name) {
                throw FormulaError(fmt::format("{} is declared again after it was used as an input. Give the second "
                                               "one another name.",
                                               name),
                                   span);
            }
            // The elements of an array have one type.
            typeIfNew = arrayName(input.name) == arrayName(name) ? input.type : typeIfNew;
        }
    }
    const std::optional<TypeName> declared = declaredType(name);
    const NodeId input = m_inputs[name] = m_tree.input(name, declared ? declared->type : typeIfNew, span);
    if (!declared && m_bounds.contains(name)) {
        m_fromBounds[input] = name;
    }
    return input;
}

std::optional<TypeName> ExpressionParser::declaredType(const std::string& name) const
{
    const auto declared = m_names.declaredTypes.find(isCurrent() ? rootName(name) : arrayName(name));
    if (declared != m_names.declaredTypes.end()) {
        return declared->second;
    }
    const auto required = m_subscripts.isInteger(name) ? ScalarType::Int : threadIndexType(name);
    return isCurrent() && required ? std::optional(TypeName{*required}) : std::nullopt;
}

std::optional<NodeId> ExpressionParser::inputFor(const std::string& name) const
{
    return m_inputs.contains(name) ? std::optional(m_inputs.at(name)) : std::nullopt;
}

NodeId ExpressionParser::asBool(NodeId value)
{
    if (isComparison(m_formula[m_formula.behindVariables(value)])) {
        return value;
    }
    const NodeId zero = m_tree.literal(Scalar::rounded(ScalarType::Int, 0), m_formula[value].span);
    return m_tree.binary(Operator::NotEqual, value, zero);
}

std::optional<std::string> ExpressionParser::boundBehind(NodeId node) const
{
    return m_fromBounds.contains(node) ? std::optional(m_fromBounds.at(node)) : std::nullopt;
}

void ExpressionParser::noteComparison(NodeId index, NodeId bound)
{
    if (m_formula[index].kind != Node::Kind::Input || m_formula[bound].kind != Node::Kind::Input) {
        return;
    }
    const std::string& indexName = m_formula.inputs[m_formula[index].input].name;
    const std::string& boundName = m_formula.inputs[m_formula[bound].input].name;
    const bool isIndex =
        !isFloating(m_formula[index].type) && (m_subscripts.contains(indexName) || threadIndexType(indexName));
    if (isIndex && !declaredType(boundName)) {
        m_fromBounds[bound] = boundName;
    }
}

void ExpressionParser::forget(const std::string& name)
{
    m_names.values.erase(name);
    m_inputs.erase(name);
}

void ExpressionParser::refuseDepth() const
{
    throw FormulaError(fmt::format("the formula is more than {} levels deep.", maxFormulaDepth), m_tokens.peek().span);
}

NodeId ExpressionParser::spanning(NodeId node, SourceSpan start)
{
    Node& made = m_formula.nodes[node.value];
    const bool isNamed =
        made.kind == Node::Kind::Input || made.kind == Node::Kind::Variable || made.kind == Node::Kind::SecondOutput;
    if (!isNamed) {
        made.span = m_tokens.spanFrom(start);
    }
    return node;
}

NodeId ExpressionParser::innerExpression()
{
    return nested([this] { return expression(); });
}

NodeId ExpressionParser::expression()
{
    const SourceSpan start = m_tokens.peek().span;
    const NodeId condition = operation(1);
    if (!m_tokens.accept("?")) {
        return condition;
    }
    const std::size_t outputs = m_formula.outputs.size();
    const NodeId whenTrue = innerExpression();
    m_tokens.expect(":", "':'");
    const NodeId whenFalse = innerExpression();
    refuseConditionalOutput(outputs);
    return spanning(m_tree.conditional(condition, whenTrue, whenFalse), start);
}

void ExpressionParser::refuseConditionalOutput(std::size_t outputsBefore) const
{
    if (isCurrent() && m_formula.outputs.size() > outputsBefore) {
        const Port& output = m_formula.outputs.back();
        throw FormulaError(fmt::format("the store through &{} is not supported inside ?:, && or ||. Make the call a "
                                       "statement of its own.",
                                       output.name),
                           m_formula[output.node].span);
    }
}

void ExpressionParser::checkOperands(Operator operation, NodeId left, NodeId right, SourceSpan span) const
{
    const NodeId floating = isFloating(m_formula[left].type) ? left : right;
    if (!isFloating(m_formula[floating].type)) {
        return;
    }
    if (operation == Operator::BitXor) {
        throw FormulaError("^ takes integers, and is not a power in OpenCL C. For a power, use pow(x, y).", span);
    }
    if (isBitwise(operation)) {
        throw FormulaError(fmt::format("the operator {} takes integers, but {} is a {}. Declare an integer input "
                                       "first, as in int n;",
                                       nameOf(operation), sourceText(m_formula, floating),
                                       nameOf(m_formula[floating].type)),
                           span);
    }
    if (operation == Operator::Divide && mayBeInteger(left) && mayBeInteger(right)) {
        throw FormulaError(fmt::format("this may be an integer division, because {0} is compared with an index. "
                                       "Declare its type first, as in int {0};",
                                       *boundBehind(floating)),
                           span);
    }
}

NodeId ExpressionParser::operation(int leastPrecedence)
{
    const SourceSpan start = m_tokens.peek().span;
    NodeId left = operand();
    while (true) {
        const auto symbol = fromName<Operator>(m_tokens.peek().text);
        if (!symbol || isUnary(*symbol) || precedenceOf(*symbol) < leastPrecedence) {
            return left;
        }
        const SourceSpan place = m_tokens.take().span;
        if (symbol == Operator::Multiply && m_tokens.peek().text == "*" && m_tokens.peek().span.begin == place.end) {
            throw FormulaError("** is not a power in OpenCL C. Use pow(x, y).", m_tokens.peek().span);
        }
        const std::size_t outputs = m_formula.outputs.size();
        const NodeId right = operation(precedenceOf(*symbol) + 1);
        if (symbol == Operator::And || symbol == Operator::Or) {
            refuseConditionalOutput(outputs);
        }
        checkOperands(*symbol, left, right, place);
        if (isCurrent() && precedenceOf(*symbol) == precedenceOf(Operator::Less)) {
            noteComparison(left, right);
            noteComparison(right, left);
        }
        const bool staysInteger = mayBeInteger(left) && mayBeInteger(right);
        const auto bound = boundBehind(boundBehind(left) ? left : right);
        left = spanning(m_tree.binary(*symbol, left, right), start);
        if (bound && staysInteger) {
            m_fromBounds[left] = *bound;
        }
    }
}

NodeId ExpressionParser::operand()
{
    const SourceSpan start = m_tokens.peek().span;
    const auto inner = [this] { return nested([this] { return operand(); }); };
    for (const Operator prefix : {Operator::Negate, Operator::Not, Operator::Complement}) {
        if (m_tokens.accept(nameOf(prefix))) {
            return spanning(m_tree.unary(prefix, inner(), start), start);
        }
    }
    if (m_tokens.accept("+")) {
        return inner();
    }
    if (m_tokens.accept("(")) {
        return parenthesised(start);
    }
    if (m_tokens.peek().kind == Token::Kind::Number) {
        return m_tree.literal(literalValue(m_tokens.take()), start);
    }
    // What a pointer points at is an input of the pointer's name.
    const bool isDereferenced =
        m_tokens.peek(1).kind == Token::Kind::Name && m_tokens.peek(2).text != "(" && m_tokens.accept("*");
    if (m_tokens.peek().kind != Token::Kind::Name) {
        m_tokens.unexpected("a number, a name or '('");
    }
    if (const auto index = isCurrent() ? acceptThreadIndex(m_tokens) : std::nullopt) {
        return valueOf(*index, m_tokens.spanFrom(start), m_formula.type);
    }
    if (m_tokens.peek(1).text == "(") {
        return call();
    }
    if (isCurrent() && m_tokens.peek(1).text == "<" && m_tokens.peek(3).text == ">" && m_tokens.peek(4).text == "(") {
        throw FormulaError(fmt::format("the template {}<{}> is not supported. Write a C cast or a plain call.",
                                       m_tokens.peek().text, m_tokens.peek(2).text),
                           start);
    }
    const std::string name = place(isDereferenced);
    return valueOf(name, m_tokens.spanFrom(start), m_formula.type);
}

/// `(real) -x` is a cast if real is a type, and a subtraction if it is a variable. Its other uses settle that;
/// without any, its name and the spacing must make a type unlikely.
void ExpressionParser::refuseUnknownCast() const
{
    const Token& name = m_tokens.peek();
    const Token& after = m_tokens.peek(2);
    if (name.kind != Token::Kind::Name || m_tokens.peek(1).text != ")" || findConstant(name.text)) {
        return;
    }
    const bool mayBeUnary =
        isOneOf(after.text, {"-", "+"}) || (after.text == "*" && m_tokens.peek(3).kind == Token::Kind::Name);
    if (!mayBeUnary && after.kind >= Token::Kind::Symbol && !isOneOf(after.text, {"(", "!", "~"})) {
        return;
    }
    const std::vector<Token>& all = m_tokens.all();
    const bool isLetter = name.text.find_first_not_of("0123456789", 1) == std::string_view::npos;
    const bool isSpaced = mayBeUnary && m_tokens.peek(3).span.begin > after.span.end;
    const bool followsCast = m_tokens.position() > 2 && all[m_tokens.position() - 2].text == ")" &&
                             typeBehindAlias(all[m_tokens.position() - 3].text);
    if ((isLetter || isSpaced || followsCast) && !soundsLikeType(name.text)) {
        return;
    }
    for (std::size_t at = 0; at + 1 < all.size(); ++at) {
        if (all[at].text != name.text) {
            continue;
        }
        const bool isArgument = at > 1 && all[at - 2].kind == Token::Kind::Name && all[at - 2].text != "return";
        const bool isLikeCast = at > 0 && all[at - 1].text == "(" && all[at + 1].text == ")" && !isArgument &&
                                !isOneOf(all[at + 2].text, {")", ";", ",", "/", ""});
        if (!isLikeCast) {
            return;
        }
    }
    throw FormulaError(fmt::format("({0}) looks like a cast, but '{0}' is not a known type. Write a built-in type such "
                                   "as float, or remove the parentheses if {0} is a value.",
                                   name.text),
                       name.span);
}

NodeId ExpressionParser::parenthesised(SourceSpan start)
{
    if (const auto type = acceptType()) {
        m_tokens.expect(")", "')'");
        const NodeId value = nested([this] { return operand(); });
        const NodeId cast = type->isBool ? asBool(value) : m_tree.cast(value, type->type, start);
        return cast == value ? cast : spanning(cast, start);
    }
    if (isCurrent()) {
        refuseUnknownCast();
    }
    const NodeId inside = innerExpression();
    m_tokens.expect(")", "an operator or ')'");
    return inside;
}

const Builtin* ExpressionParser::callable(std::string_view name) const
{
    const Builtin* builtin = findBuiltin(name);
    return builtin && (m_isDefinition || !builtin->isInternal()) ? builtin : nullptr;
}

NodeId ExpressionParser::call()
{
    const Token& name = m_tokens.take();
    m_tokens.take();
    if (const Builtin* builtin = callable(name.text)) {
        const NodeId result = builtinCall(*builtin, std::nullopt, name.span);
        if (name.text == "abs" && isFloating(m_formula[m_formula[result].arguments.front()].type)) {
            throw FormulaError("abs takes integers in OpenCL C. Did you mean 'fabs'?", name.span, "fabs");
        }
        return result;
    }
    if (const auto conversion = Conversion::named(name.text)) {
        return conversionCall(*conversion, std::nullopt, name.span);
    }
    if (const auto type =
            name.text.starts_with("as_") ? laneTypeNamed(name.text.substr(3)) : typeReinterpretedInCuda(name.text)) {
        const NodeId value = lastArgument(isFloating(*type) ? unsignedOfSameSize(*type) : m_formula.type);
        if (isCurrent() && isFloating(*type) && m_formula[value].type == *type) {
            refuseFloating(value, name.text);
        }
        return m_tree.reinterpretation(value, *type, m_tokens.spanFrom(name.span));
    }
    if (name.text == "select") {
        return selectCall(name.span);
    }
    if (const auto conversion = conversionSpelledInCuda(name.text)) {
        m_formula.hasCudaSpelling = true;
        return conversionCall(*conversion, conversion->from, name.span);
    }
    const Builtin* forFloats = builtinSpelledInCuda(name.text);
    if (!forFloats && name.text.ends_with('f')) {
        forFloats = callable(name.text.substr(0, name.text.size() - 1));
    }
    if (!forFloats) {
        refuseFunction(name);
    }
    m_formula.hasCudaSpelling = true;
    return builtinCall(*forFloats, ScalarType::Float, name.span);
}

NodeId ExpressionParser::builtinCall(const Builtin& builtin, std::optional<ScalarType> generic, SourceSpan start)
{
    const auto expectNext = [&](std::string_view symbol) {
        m_tokens.expect(symbol, fmt::format("'{}', as in {}", symbol, builtin.probeFormula()));
    };
    std::vector<NodeId> arguments;
    for (const Slot& parameter : builtin.parameters) {
        if (!arguments.empty()) {
            expectNext(",");
        }
        arguments.push_back(argument(parameter.typeFor(m_formula.type)));
        if (parameter.kind == Slot::Kind::Int) {
            refuseUndeclaredFloating(arguments.back(), builtin.name);
        }
    }
    std::string pointee;
    if (builtin.outputs.size() > 1) {
        expectNext(",");
        expectNext("&");
        pointee = plainName();
        if (isCurrent()) {
            m_places.note(pointee, false, m_tokens.spanFrom(start));
        }
    }
    if (builtin.name == "sincos" && m_tokens.peek().text == ",") {
        throw FormulaError("CUDA's sincosf and sincos, with two pointers, are not supported. Write s = sincos(x, &c).",
                           m_tokens.spanFrom(start));
    }
    expectNext(")");

    const NodeId result = m_tree.call(builtin, std::move(arguments), generic, m_tokens.spanFrom(start));
    if (!pointee.empty()) {
        const NodeId second = m_names.values[pointee] = m_tree.secondOutput(result);
        m_formula.nodes[second.value].name = pointee;
        m_formula.outputs.push_back({pointee, m_formula[second].type, second});
    }
    return result;
}

NodeId ExpressionParser::conversionCall(const Conversion& conversion, std::optional<ScalarType> from, SourceSpan start)
{
    NodeId value;
    if (conversion.spelling == Conversion::Spelling::LoadHalf) {
        const std::string offset = m_tokens.skipIndex();
        m_tokens.expect(",", "',', as in vload_half(i, x)");
        value = lastArgument(ScalarType::Half);
        if (m_formula[value].kind != Node::Kind::Input || m_formula[value].type != ScalarType::Half) {
            throw FormulaError("vload_half reads an input of type half, as in vload_half(i, x).",
                               m_tokens.spanFrom(start));
        }
        if (isCurrent()) {
            const std::string pointer = m_formula.inputs[m_formula[value].input].name;
            if (m_halfOffsets.try_emplace(value, offset).first->second != offset) {
                throw FormulaError(fmt::format("vload_half reads {} at two offsets, but an input holds one value. Give "
                                               "the second pointer another name.",
                                               pointer),
                                   m_tokens.spanFrom(start));
            }
            checkIndex(fmt::format("{}[{}]", pointer, offset), m_tokens.spanFrom(start));
        }
    } else if (conversion.spelling == Conversion::Spelling::StoreHalf) {
        value = argument(m_formula.type);
        value = m_formula[value].type == ScalarType::Double ? value : m_tree.cast(value, ScalarType::Float, start);
        while (m_tokens.accept(",")) {
            m_tokens.skipIndex();
        }
        m_tokens.expect(")", "')', as in vstore_half(x, i, out)");
    } else {
        value = lastArgument(from && !isFloating(*from) ? *from : m_formula.type);
        if (from && !isFloating(*from)) {
            refuseUndeclaredFloating(value, "this conversion");
        }
    }
    value = from ? m_tree.cast(value, *from, m_formula[value].span) : value;
    return m_tree.conversion(value, conversion, m_tokens.spanFrom(start));
}

NodeId ExpressionParser::selectCall(SourceSpan start)
{
    constexpr std::string_view comma = "',', as in select(a, b, c)";
    const NodeId whenFalse = argument(m_formula.type);
    m_tokens.expect(",", comma);
    const NodeId whenTrue = argument(m_formula.type);
    m_tokens.expect(",", comma);
    return spanning(m_tree.conditional(lastArgument(ScalarType::Int), whenTrue, whenFalse), start);
}

/// A new name passed alone takes the parameter's type, so that the n of ldexp(x, n) is an integer.
NodeId ExpressionParser::argument(ScalarType typeIfNew)
{
    const Token& first = m_tokens.peek();
    const std::string_view after = m_tokens.peek(1).text;
    if (first.kind == Token::Kind::Name && (after == "," || after == ")" || (isCurrent() && after == "["))) {
        const std::size_t start = m_tokens.position();
        const std::string name = place();
        if (isOneOf(m_tokens.peek().text, {",", ")"}) && (after != "[" || name.ends_with(']'))) {
            return valueOf(name, m_tokens.spanFrom(first.span), typeIfNew);
        }
        m_tokens.rewindTo(start);
    }
    return innerExpression();
}

void ExpressionParser::refuseFloating(NodeId value, std::string_view function) const
{
    throw FormulaError(fmt::format("{} takes an integer here, but {} is read as a {}. Declare an integer input first, "
                                   "as in int n;",
                                   function, sourceText(m_formula, value), nameOf(m_formula[value].type)),
                       m_formula[value].span);
}

/// An input that was given the run's type would have been an integer in the kernel, which matters to its other uses.
void ExpressionParser::refuseUndeclaredFloating(NodeId value, std::string_view function) const
{
    const Node& node = m_formula[value];
    if (!isCurrent() || node.kind != Node::Kind::Input || !isFloating(node.type)) {
        return;
    }
    const std::string& name = m_formula.inputs[node.input].name;
    const std::string lastPart = name.substr(name.find_last_of(".>") + 1);
    if (!declaredType(name) && std::ranges::count(m_tokens.all(), arrayName(lastPart), &Token::text) != 1) {
        refuseFloating(value, function);
    }
}

NodeId ExpressionParser::lastArgument(ScalarType typeIfNew)
{
    const NodeId value = argument(typeIfNew);
    m_tokens.expect(")", "an operator or ')'");
    return value;
}

} // namespace ulpscope
