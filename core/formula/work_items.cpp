#include "core/formula/work_items.h"

#include <algorithm>
#include <utility>

namespace ulpscope {
namespace {

bool mentions(std::string_view text, std::initializer_list<std::string_view> words)
{
    return std::ranges::any_of(words, [&](std::string_view word) { return text.find(word) != std::string_view::npos; });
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

bool nextOnlyLeaves(const TokenCursor& tokens)
{
    const std::size_t brace = tokens.peek().text == "{" ? 1 : 0;
    return tokens.peek(brace).text == "return" && tokens.peek(brace + 1).text == ";";
}

bool nextIsLast(const TokenCursor& tokens)
{
    std::size_t ahead = 0;
    for (int open = 0; tokens.peek(ahead).kind != Token::Kind::End;) {
        const std::string_view text = tokens.peek(ahead++).text;
        open += text == "{" ? 1 : text == "}" ? -1 : 0;
        if (open <= 0 && (text == ";" || text == "}")) {
            break;
        }
    }
    return tokens.peek(ahead).kind == Token::Kind::End;
}

Subscripts::Subscripts(std::string_view formula)
{
    const std::vector<Token> tokens = tokenize(formula);
    // With an else, a test of an index chooses between two calculations.
    if (std::ranges::count(tokens, "else", &Token::text) > 0) {
        return;
    }
    int depth = 0;
    for (const Token& token : tokens) {
        depth += token.text == "[" ? 1 : token.text == "]" ? -1 : 0;
        if (depth > 0 && token.kind == Token::Kind::Name) {
            m_names.emplace(token.text);
        }
    }
}

bool Subscripts::areBoundedBy(const std::string& condition) const
{
    if (m_names.empty() || mentions(condition, {"[", "==", "!=", "%"})) {
        return false;
    }
    bool hasSubscript = false;
    for (const Token& token : tokenize(condition)) {
        if (token.text == "&&" || token.text == "||") {
            if (!std::exchange(hasSubscript, false)) {
                return false;
            }
        }
        hasSubscript = hasSubscript || m_names.contains(token.text);
    }
    return hasSubscript;
}

} // namespace ulpscope
