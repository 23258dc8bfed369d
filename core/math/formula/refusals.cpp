#include "core/math/formula/refusals.h"

#include "core/basics/base/text.h"

#include <fmt/core.h>

#include <algorithm>

namespace ulpscope {
namespace {

constexpr std::string_view digits = "0123456789";

/// Before the first token and after the last, this is the End token.
const Token& tokenNear(std::span<const Token> tokens, std::size_t at, std::ptrdiff_t offset)
{
    return tokens[std::min(at + static_cast<std::size_t>(offset), tokens.size() - 1)];
}

/// The parenthesis that is still open at `at`.
std::optional<std::size_t> openParenthesis(std::span<const Token> tokens, std::size_t at)
{
    for (int closed = 0; at-- > 0;) {
        closed += tokens[at].text == ")" ? 1 : tokens[at].text == "(" ? -1 : 0;
        if (closed < 0) {
            return at;
        }
    }
    return std::nullopt;
}

std::string unsupportedConstruct(std::span<const Token> tokens, std::size_t at)
{
    const auto text = [&](std::ptrdiff_t offset) { return tokenNear(tokens, at, offset).text; };
    const auto isName = [&](std::ptrdiff_t offset) { return tokenNear(tokens, at, offset).kind == Token::Kind::Name; };
    const auto isType = [&](std::ptrdiff_t offset) { return laneTypeNamed(text(offset)).has_value(); };
    if (isOneOf(text(0), {"++", "--"})) {
        return fmt::format("the operator {} is not supported. Write a statement such as n {}= 1;", text(0), text(0)[0]);
    }
    if (text(0) == "=" && isOneOf(text(-1), {"%", "&", "|", "^", "<<", ">>"})) {
        return fmt::format("the compound assignment {0}= is not supported. Write it out, as in n = n {0} m;", text(-1));
    }
    if (isAssignment(text(0)) && (isName(-1) || text(-1) == "]")) {
        return "an assignment inside an expression is not supported. Make it a statement of its own.";
    }
    if (text(0) == ":" && (text(1) == ":" || text(-1) == ":")) {
        return fmt::format("the namespace {}:: is not supported. Write the name without it.",
                           isName(-1) ? text(-1) : "");
    }
    if (isType(-1) && isType(0)) {
        return fmt::format("the type '{} {}' is not supported. Use one of OpenCL C's, such as long or double.",
                           text(-1), text(0));
    }
    if (isName(-1) && isName(0) && !isType(-2) && (isType(0) || isOneOf(text(1), {"=", ";", ",", "["}))) {
        return fmt::format("'{}' is not a known type or qualifier. Write a built-in type alone, such as float.",
                           text(-1));
    }
    if (isType(-1) && text(0) == "(") {
        return fmt::format("the function-style cast {0}(...) is not supported. Write ({0})(...).", text(-1));
    }
    if (isType(-2) && text(0) == "[") {
        return fmt::format("the local array {}[] is not supported. Use a variable for each element.", text(-1));
    }
    if (isOneOf(text(0), {"*", "&"})) {
        return "pointer declarations, casts and arithmetic are not supported, and neither are references. Name the "
               "element, as in p[i].";
    }
    if (isOneOf(text(0), {".", "->", "["}) && text(-1) == ")") {
        return "a member or element of a computed value is not supported. Compute that component as a scalar.";
    }
    if (text(0) == "{" && isOneOf(text(-1), {"=", ")"})) {
        return "an initialiser list is not supported. Use a variable for each element.";
    }
    if (text(0) != ",") {
        return "";
    }
    const auto open = openParenthesis(tokens, at);
    if (open && tokenNear(tokens, *open, -1).text == ")" && vectorWidthIn(tokenNear(tokens, *open, -2).text)) {
        return fmt::format("the vector literal ({})(...) is not supported. Make the vector an input and set the width, "
                           "or write the components out as scalars.",
                           tokenNear(tokens, *open, -2).text);
    }
    return open && tokenNear(tokens, *open, -1).kind == Token::Kind::Name
               ? ""
               : "the comma operator is not supported. Separate statements with semicolons.";
}

bool isSwizzle(std::string_view member)
{
    return (member.size() <= 4 && member.find_first_not_of("xyzw") == std::string_view::npos) ||
           isOneOf(member, {"rgb", "rgba"});
}

/// The x, y, z or w for a member that names one lane; a later lane keeps its name.
std::optional<std::string> laneNamed(const std::string& member)
{
    constexpr std::string_view lanes = "xyzw";
    const std::string name = lowerCase(member);
    if (name.size() == 2 && name[0] == 's') {
        return name[1] >= '0' && name[1] <= '3' ? std::string(1, lanes[name[1] - '0']) : name;
    }
    const std::size_t lane = name.size() == 1 ? std::string_view("xyzwrgba").find(name) : std::string::npos;
    return lane == std::string::npos ? std::nullopt : std::optional(std::string(1, lanes[lane % lanes.size()]));
}

/// With `*p` and `p->` as `p[0]`.
std::string canonicalPlace(const std::string& spelling)
{
    std::string place = spelling.starts_with('*') ? spelling.substr(1) + "[0]" : spelling;
    for (std::size_t arrow = place.find("->"); arrow != std::string::npos; arrow = place.find("->")) {
        place.replace(arrow, 2, "[0].");
    }
    return place;
}

bool isPartOf(std::string_view part, std::string_view whole)
{
    return part.starts_with(whole) && isOneOf(part.substr(whole.size(), 1), {"[", "."});
}

/// As `p.x` and `p.xy` do.
bool shareLane(std::string_view first, std::string_view second)
{
    const std::size_t member = first.rfind('.') + 1;
    if (member == 0 || first.substr(0, member) != second.substr(0, member)) {
        return false;
    }
    first.remove_prefix(member);
    second.remove_prefix(member);
    return isSwizzle(first) && isSwizzle(second) && std::min(first.size(), second.size()) == 1 &&
           first.find_first_of(second) != std::string_view::npos;
}

/// The subscripts of a place without their constant terms, and its members. Places with the same subscripts here, or
/// with different members, are distinct.
std::pair<std::string, std::string> subscriptsAndMembers(const std::string& spelling)
{
    std::string subscripts;
    std::string members;
    int depth = 0;
    for (const char letter : canonicalPlace(spelling)) {
        if (letter == ']' && --depth == 0) {
            const std::size_t last = subscripts.find_last_not_of(digits);
            if (subscripts[last] == '[' || subscripts[last] == '+' || subscripts[last] == '-') {
                subscripts.resize(subscripts[last] == '[' ? last + 1 : last);
            }
        } else {
            depth += letter == '[' ? 1 : 0;
            (depth > 0 ? subscripts : members) += letter;
        }
    }
    return {subscripts, members};
}

/// A true comparison of vectors is -1, and a vector condition tests only its top bit. Both agree with the scalar
/// reading as long as comparisons are used as conditions and nothing else is.
void checkVectorConditions(const Formula& formula, std::string_view vector)
{
    std::vector<bool> isMask(formula.nodes.size());
    const auto refuse = [&](NodeId id) {
        throw FormulaError(fmt::format("this comparison is used as a number beside {}, and a true comparison of "
                                       "vectors is -1 rather than 1. Choose the values with ?: instead.",
                                       vector),
                           formula[id].span);
    };
    for (std::size_t id = 0; id < formula.nodes.size(); ++id) {
        const Node& node = formula.nodes[id];
        const auto mask = [&](NodeId argument) -> bool { return isMask[argument.value]; };
        const bool isLogical = node.is(Operator::And) || node.is(Operator::Or) || node.is(Operator::Not);
        const bool keepsMask = node.kind == Node::Kind::Variable || node.is(Operator::BitAnd) ||
                               node.is(Operator::BitOr) || node.is(Operator::BitXor);
        const bool passesMask = keepsMask && std::ranges::all_of(node.arguments, mask);
        const bool isConditional = node.kind == Node::Kind::Conditional;
        isMask[id] = node.perLane && (passesMask || isComparison(node));
        if (const auto used =
                std::find_if(node.arguments.begin() + (isConditional ? 1 : 0), node.arguments.end(), mask);
            used != node.arguments.end() && !isLogical && !passesMask) {
            refuse(*used);
        }
        if (isConditional) {
            const Node& condition = formula[node.arguments.front()];
            if (condition.perLane && !mask(node.arguments.front()) && condition.name != conditionName) {
                throw FormulaError(fmt::format("this condition stands beside {}, and a vector condition tests only its "
                                               "top bit. Write a comparison, such as c < 0 or c != 0.",
                                               vector),
                                   node.span);
            }
        }
    }
    if (isMask[formula.outputs.front().node.value]) {
        refuse(formula.outputs.front().node);
    }
}

void checkNarrowVectorArithmetic(const Formula& formula, std::string_view vector)
{
    for (const Node& node : formula.nodes) {
        if (node.kind != Node::Kind::Operation || isPredicate(node.operation)) {
            continue;
        }
        for (const NodeId argument : node.arguments) {
            const Node& promoted = formula[argument];
            const Node& source = promoted.kind == Node::Kind::Promotion ? formula[promoted.arguments[0]] : promoted;
            const bool isLane =
                source.kind == Node::Kind::Input && formula.inputs[source.input].name.find('.') != std::string::npos;
            if (!isFloating(source.type) && source.type < ScalarType::Int && source.perLane && !isLane) {
                throw FormulaError(fmt::format("arithmetic on the vector type in {} is not supported, because its "
                                               "lanes are not promoted to int. Convert them to int first.",
                                               vector),
                                   node.span);
            }
        }
    }
}

/// The type and the lanes of the first vector type within a name.
std::optional<std::pair<ScalarType, Width>> vectorTypeIn(std::string_view name)
{
    const std::vector<std::string> parts = split(name, '_');
    const bool isConversion = parts.size() > 1 && isOneOf(parts[0], {"convert", "as", "vload", "vstore"});
    const std::string type(isConversion ? parts[1] : name);
    if (const auto lane = laneTypeNamed(type); lane && !fromName<ScalarType>(type)) {
        return std::pair(*lane, Width(static_cast<unsigned>(std::stoul(type.substr(type.find_first_of(digits))))));
    }
    return std::nullopt;
}

} // namespace

void refuseKnownConstruct(std::span<const Token> tokens, std::size_t at)
{
    if (const std::string problem = unsupportedConstruct(tokens, at); !problem.empty()) {
        throw FormulaError(problem, tokens[at].span);
    }
}

void refuseFunctionDefinition(std::span<const Token> tokens, std::size_t at)
{
    std::size_t open = at;
    while (tokens[open].kind == Token::Kind::Name) {
        ++open;
    }
    if (open < at + 2 || tokens[open].text != "(" || isOneOf(tokens[at].text, {"return", "else"})) {
        return;
    }
    const auto end = std::ranges::find_if(tokens.subspan(open), [](const Token& token) {
        return token.kind == Token::Kind::End || isOneOf(token.text, {"{", ";"});
    });
    if (end->text == "{") {
        throw FormulaError(fmt::format("the function definition {}(...) is not supported. Give only its body, after "
                                       "declaring its parameters as in float x; int n;",
                                       tokens[open - 1].text),
                           tokens[open - 1].span);
    }
}

void refuseReservedName(const std::string& name, SourceSpan span)
{
    if (isOneOf(name, {"break",  "continue", "goto",      "case",     "default", "if",     "else",   "return",
                       "sizeof", "volatile", "constexpr", "register", "extern",  "signed", "struct", "union",
                       "enum",   "typedef",  "using",     "template", "void",    "NULL",   "nullptr"})) {
        throw FormulaError(fmt::format("'{}' is not supported here.", name), span);
    }
    const std::vector<std::string> parts = split(name, '_');
    const bool isLimit =
        parts.size() == 2 && isOneOf(parts[1], {"MIN", "MAX", "BIT"}) &&
        isOneOf(parts[0].substr(0, parts[0].find_first_of(digits)),
                {"CHAR", "SCHAR", "UCHAR", "SHRT", "USHRT", "INT", "UINT", "LONG", "ULONG", "LLONG", "ULLONG", "SIZE"});
    if (isLimit || (parts.size() > 1 && isOneOf(parts[0], {"FLT", "DBL", "CUDART", "CL"}))) {
        throw FormulaError(fmt::format("the constant {} is not known. Write its value instead.", name), span);
    }
}

std::optional<Width> vectorWidthIn(std::string_view name)
{
    const auto type = vectorTypeIn(name);
    return type ? std::optional(type->second) : std::nullopt;
}

std::optional<Width> checkVectors(const Formula& formula, std::span<const Token> tokens)
{
    for (const Node& node : formula.nodes) {
        if (node.builtin && node.builtin->crossesLanes() &&
            std::ranges::none_of(node.arguments, [&](NodeId id) { return formula[id].perLane; })) {
            throw FormulaError(fmt::format("{} of scalars or constant vectors alone is not supported. Pass it a vector "
                                           "that depends on an input.",
                                           node.builtin->name),
                               node.span);
        }
    }
    const bool crossesLanes = formula.crossesLanes();
    std::optional<Width> width;
    std::set<std::string_view> seen;
    for (std::size_t at = 0; at < tokens.size(); ++at) {
        const std::string_view name = tokens[at].text;
        const auto type = vectorTypeIn(name);
        const bool swizzles = name.size() > 1 && isSwizzle(name) && tokenNear(tokens, at, -1).text == ".";
        if ((!type && !swizzles) || !seen.insert(name).second) {
            continue;
        }
        if (type) {
            checkVectorConditions(formula, name);
            if (!isFloating(type->first) && type->first < ScalarType::Int) {
                checkNarrowVectorArithmetic(formula, name);
            }
        }
        const Width lanes = type ? type->second : Width(static_cast<unsigned>(name.size()));
        if (crossesLanes && width.value_or(lanes) != lanes) {
            throw FormulaError(fmt::format("vectors of {} and {} lanes cannot be mixed with a geometric function, "
                                           "because a formula has one width.",
                                           width->value, lanes.value),
                               tokens[at].span);
        }
        width = lanes;
    }
    return crossesLanes ? width : std::nullopt;
}

void Places::note(const std::string& spelling, bool isOfVector, SourceSpan span)
{
    std::string place = canonicalPlace(spelling);
    if (const std::size_t dot = place.rfind('.'); isOfVector && dot != std::string::npos && !place.ends_with(']')) {
        const auto lane = laneNamed(place.substr(dot + 1));
        if (!lane) {
            throw FormulaError(fmt::format("the swizzle {} is not supported. Name one lane at a time.", spelling),
                               span);
        }
        place = place.substr(0, dot + 1) + *lane;
    }
    auto& known = m_spellings[rootName(place)];
    const auto [entry, isNew] = known.try_emplace(place, spelling);
    if (entry->second != spelling) {
        throw FormulaError(fmt::format("{} and {} are the same value. Spell it one way.", entry->second, spelling),
                           span);
    }
    if (!isNew) {
        return;
    }
    for (const auto& [other, otherSpelling] : known) {
        const bool isPart = isPartOf(place, other);
        if (isPart || isPartOf(other, place)) {
            const std::string& part = isPart ? spelling : otherSpelling;
            const std::string& whole = isPart ? otherSpelling : spelling;
            const bool isMember = (isPart ? place[other.size()] : other[place.size()]) == '.';
            throw FormulaError(
                isMember ? fmt::format("the member {} is not supported where the vector or struct {} is also used as a "
                                       "whole. Use a scalar variable for each component.",
                                       part, whole)
                         : fmt::format("{} is used both as a value and as the pointer or array in {}. Use only its "
                                       "elements, and give any other value a name of its own.",
                                       whole, part),
                span);
        }
        if (other != place && shareLane(place, other)) {
            throw FormulaError(fmt::format("the vector members {} and {} share a lane. Name one lane at a time.",
                                           otherSpelling, spelling),
                               span);
        }
    }
}

void Places::noteLoad(const std::string& spelling, SourceSpan span) const
{
    const auto [subscripts, members] = subscriptsAndMembers(spelling);
    for (const std::string& stored : m_stored) {
        if (const auto other = subscriptsAndMembers(stored); other.second == members && other.first != subscripts) {
            throw FormulaError(fmt::format("{} may be the element that was stored as {}. Read it into a variable "
                                           "before that store, or spell both alike.",
                                           spelling, stored),
                               span);
        }
    }
}

} // namespace ulpscope
