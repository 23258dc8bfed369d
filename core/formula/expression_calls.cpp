// How the expression parser reads calls.
#include "core/formula/expression_parser.h"

#include "core/base/text.h"
#include "core/formula/cuda_names.h"
#include "core/formula/vocabulary.h"

#include <fmt/core.h>

namespace ulpscope {
namespace {

[[noreturn]] void refuseFunction(const Token& name)
{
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
    }
    std::string pointee;
    if (builtin.outputs.size() > 1) {
        expectNext(",");
        expectNext("&");
        pointee = plainName();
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
        m_tokens.skipIndex();
        m_tokens.expect(",", "',', as in vload_half(i, x)");
        value = lastArgument(ScalarType::Half);
        if (m_formula[value].kind != Node::Kind::Input || m_formula[value].type != ScalarType::Half) {
            throw FormulaError("vload_half reads an input of type half, as in vload_half(i, x).",
                               m_tokens.spanFrom(start));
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
    const std::string_view after = m_tokens.peek(1).text;
    if (m_tokens.peek().kind == Token::Kind::Name && (after == "," || after == ")")) {
        const SourceSpan span = m_tokens.peek().span;
        return valueOf(plainName(), span, typeIfNew);
    }
    return innerExpression();
}

NodeId ExpressionParser::lastArgument(ScalarType typeIfNew)
{
    const NodeId value = argument(typeIfNew);
    m_tokens.expect(")", "an operator or ')'");
    return value;
}

} // namespace ulpscope
