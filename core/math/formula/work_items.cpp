#include "core/math/formula/work_items.h"

#include <algorithm>
#include <span>
#include <utility>

namespace ulpscope {
namespace {

bool mentions(std::string_view text, std::initializer_list<std::string_view> words)
{
    return std::ranges::any_of(words, [&](std::string_view word) { return text.find(word) != std::string_view::npos; });
}

bool isOpenClIndex(std::string_view name)
{
    return isOneOf(name, {"get_global_id", "get_global_size", "get_global_offset", "get_local_id", "get_local_size",
                          "get_group_id", "get_num_groups"});
}

bool isCudaIndex(std::string_view name)
{
    return isOneOf(name, {"threadIdx", "blockIdx", "blockDim", "gridDim"});
}

/// Whether `tokens[at]` is a name that a user can give any value, rather than a function, member, type or constant.
bool isVariableAt(std::span<const Token> tokens, std::size_t at)
{
    const std::string_view name = tokens[at].text;
    const bool isCalled = at + 1 < tokens.size() && tokens[at + 1].text == "(" && !isOpenClIndex(name);
    return tokens[at].kind == Token::Kind::Name && !isCalled && (at == 0 || tokens[at - 1].text != ".") &&
           !laneTypeNamed(name) && !isOneOf(name, {"size_t", "unsigned"}) && !findConstant(name);
}

} // namespace

bool asksOpenClsPosition(std::string_view expression)
{
    return mentions(expression, {"get_global_", "get_local_", "get_group_"}) && mentions(expression, {"("});
}

bool asksCudasPosition(std::string_view expression)
{
    return mentions(expression, {"threadIdx.", "blockIdx.", "blockDim.", "gridDim."});
}

std::optional<ScalarType> threadIndexType(std::string_view spelling)
{
    const std::string_view name = spelling.substr(0, spelling.find_first_of("(."));
    if (name.size() < spelling.size() && isOpenClIndex(name)) {
        return ScalarType::ULong;
    }
    if (name.size() < spelling.size() && isCudaIndex(name)) {
        return ScalarType::UInt;
    }
    return spelling == "warpSize" ? std::optional(ScalarType::Int) : std::nullopt;
}

std::optional<std::string> acceptThreadIndex(TokenCursor& tokens)
{
    const auto text = [&](std::size_t ahead) { return tokens.peek(ahead).text; };
    const bool isOpenCl =
        isOpenClIndex(text(0)) && text(1) == "(" && isOneOf(text(2), {"0", "1", "2"}) && text(3) == ")";
    const bool isCuda = isCudaIndex(text(0)) && text(1) == "." && isOneOf(text(2), {"x", "y", "z"});
    if (!isOpenCl && !isCuda) {
        return std::nullopt;
    }
    std::string spelling;
    for (int count = isOpenCl ? 4 : 3; count > 0; --count) {
        spelling += tokens.take().text;
    }
    return spelling;
}

std::optional<IndexArithmetic> acceptIndexArithmetic(TokenCursor& tokens)
{
    const std::size_t start = tokens.position();
    tokens.skipIndex();
    const std::size_t end = tokens.position();
    tokens.rewindTo(start);
    IndexArithmetic found;
    bool isInteger = true;
    for (int brackets = 0; tokens.position() < end;) {
        if (const auto index = brackets == 0 ? acceptThreadIndex(tokens) : std::nullopt) {
            found.threadIndices.insert(*index);
            continue;
        }
        const Token& token = tokens.take();
        const auto type = token.kind == Token::Kind::Number ? literalValue(token).type() : laneTypeNamed(token.text);
        brackets += token.text == "[" ? 1 : token.text == "]" ? -1 : 0;
        isInteger = isInteger && !(type && isFloating(*type)) && !isAssignment(token.text) &&
                    !isOneOf(token.text, {"++", "--"});
        found.hasOtherOperands = found.hasOtherOperands || (!type && !isOneOf(token.text, {"+", "*", "(", ")"}));
    }
    if (isInteger && !found.threadIndices.empty()) {
        return found;
    }
    tokens.rewindTo(start);
    return std::nullopt;
}

bool nextOnlyLeaves(const TokenCursor& tokens)
{
    const std::size_t brace = tokens.peek().text == "{" ? 1 : 0;
    return tokens.peek(brace).text == "return" && tokens.peek(brace + 1).text == ";";
}

bool nextIsLast(const TokenCursor& tokens, const std::map<std::string, NodeId>& variables)
{
    std::size_t ahead = 0;
    for (int open = 0; tokens.peek(ahead).kind != Token::Kind::End;) {
        const std::string_view text = tokens.peek(ahead++).text;
        if (isAssignment(tokens.peek(ahead).text) && variables.contains(std::string(text))) {
            return false;
        }
        open += text == "{" ? 1 : text == "}" ? -1 : 0;
        if (open <= 0 && isOneOf(text, {";", "}"})) {
            break;
        }
    }
    while (tokens.peek(ahead).text == ";") {
        ++ahead;
    }
    return tokens.peek(ahead).kind == Token::Kind::End;
}

Subscripts::Subscripts(std::string_view formula, Syntax syntax) : m_syntax(syntax)
{
    const std::vector<Token> tokens = tokenize(formula);
    std::vector<bool> isArithmetic(tokens.size());
    int brackets = 0;
    int conditionDepth = 0;
    for (std::size_t i = 0; i < tokens.size(); ++i) {
        const std::string_view text = tokens[i].text;
        brackets += text == "[" ? 1 : text == "]" ? -1 : 0;
        if (conditionDepth > 0 || (i > 0 && tokens[i - 1].text == "if")) {
            conditionDepth += text == "(" ? 1 : text == ")" ? -1 : 0;
        }
        if (tokens[i].kind == Token::Kind::Name && brackets > 0) {
            m_subscripts.insert(text);
        }
        isArithmetic[i] = tokens[i].kind == Token::Kind::Name && brackets == 0 && conditionDepth == 0;
    }
    addIndexDeclarations(tokens, isArithmetic);
    addIntegers(tokens);
    for (std::size_t i = 0; i < tokens.size(); ++i) {
        if (isArithmetic[i]) {
            m_arithmetic.insert(tokens[i].text);
        }
    }
}

/// `int k = row * width + column;` only picks an element if k does, but `int k = (int)x;` comes from data. The later
/// ones go first, since they say which of the earlier names are subscripts.
void Subscripts::addIndexDeclarations(const std::vector<Token>& tokens, std::vector<bool>& isArithmetic)
{
    std::size_t end = tokens.size() - 1;
    for (std::size_t name = end; name-- > 1;) {
        end = tokens[name].text == ";" ? name : end;
        if (!isOneOf(tokens[name - 1].text, {"int", "uint", "long", "ulong", "unsigned", "size_t"}) ||
            !m_subscripts.contains(tokens[name].text)) {
            continue;
        }
        const std::span statement(&tokens[name], end - name);
        const std::string_view text(statement.front().text.begin(), statement.back().text.end());
        if (asksOpenClsPosition(text) || asksCudasPosition(text) || !mentions(text, {"(", "[", "."})) {
            for (std::size_t i = name; i < end; ++i) {
                isArithmetic[i] = false;
                if (tokens[i].kind == Token::Kind::Name) {
                    m_subscripts.insert(tokens[i].text);
                }
            }
        }
    }
}

/// Only a cast, a call or a comparison can make a subscript of a floating value.
void Subscripts::addIntegers(const std::vector<Token>& tokens)
{
    struct Open {
        NameSet names;
        bool converts = false;
    };
    std::vector<Open> open;
    for (std::size_t at = 0; at + 1 < tokens.size(); ++at) {
        const Token& token = tokens[at];
        const std::string_view next = tokens[at + 1].text;
        if (token.text == "[") {
            open.emplace_back();
        } else if (open.empty()) {
            continue;
        } else if (token.text == "]") {
            if (!open.back().converts) {
                m_integers.merge(open.back().names);
            }
            open.pop_back();
        } else if (token.kind == Token::Kind::Name && next != "(" && !laneTypeNamed(token.text)) {
            if (!isOneOf(next, {"[", ".", "->"}) && !isOneOf(tokens[at - 1].text, {".", "->"})) {
                open.back().names.insert(token.text);
            }
        } else {
            const bool endsCast = token.text == ")" && (tokens[at + 1].kind < Token::Kind::Symbol || next == "(");
            const bool isPlain =
                token.kind == Token::Kind::Number || isOpenClIndex(token.text) ||
                isOneOf(token.text, {"+", "-", "*", "/", "%", "&", "|", "^", "<<", ">>", "(", ")", ".", "->"});
            open.back().converts = open.back().converts || endsCast || !isPlain;
        }
    }
}

bool Subscripts::isUnrelated(std::span<const Token> condition) const
{
    int brackets = 0;
    for (std::size_t at = 0; at < condition.size(); ++at) {
        const std::string_view text = condition[at].text;
        brackets += text == "[" ? 1 : text == "]" ? -1 : 0;
        if (isAssignment(text) || isOneOf(text, {"++", "--"}) ||
            (brackets == 0 && isVariableAt(condition, at) && m_arithmetic.contains(text))) {
            return false;
        }
    }
    return std::ranges::count(condition, Token::Kind::Name, &Token::kind) > 0;
}

bool Subscripts::areBoundedBy(const std::string& condition) const
{
    bool hasSubscript = false;
    // A comparison may share names with the arithmetic if another of its names can always make it hold.
    const bool mayShare = m_syntax == Syntax::Current;
    bool hasFreeName = false;
    int comparisons = 0;
    const std::vector<Token> tokens = tokenize(condition);
    for (std::size_t at = 0; at < tokens.size(); ++at) {
        const Token& token = tokens[at];
        if (token.kind == Token::Kind::End || isOneOf(token.text, {"&&", "||"})) {
            if (!std::exchange(hasSubscript, false) || std::exchange(comparisons, 0) != 1 ||
                (mayShare && !std::exchange(hasFreeName, false))) {
                return false;
            }
        } else if (isOneOf(token.text, {"<", "<=", ">", ">="})) {
            ++comparisons;
        } else if (token.kind == Token::Kind::Name     ? !mayShare && m_arithmetic.contains(token.text)
                   : token.kind == Token::Kind::Number ? isFloating(literalValue(token).type())
                                                       : !isOneOf(token.text, {"(", ")", "+", "-", "*", "/", "."})) {
            return false;
        }
        hasSubscript = hasSubscript || m_subscripts.contains(token.text) ||
                       (mayShare && (isOpenClIndex(token.text) || isCudaIndex(token.text)));
        hasFreeName = hasFreeName || (isVariableAt(tokens, at) && !m_arithmetic.contains(token.text));
    }
    return true;
}

} // namespace ulpscope
