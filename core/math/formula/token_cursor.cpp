#include "core/math/formula/token_cursor.h"

#include <fmt/core.h>

namespace ulpscope {

const Token& TokenCursor::take()
{
    const Token& token = peek();
    m_next = std::min(m_next + 1, m_tokens.size() - 1);
    return token;
}

bool TokenCursor::accept(std::string_view text)
{
    const bool found = peek().text == text;
    m_next += found ? 1 : 0;
    return found;
}

void TokenCursor::expect(std::string_view text, std::string_view wanted)
{
    if (!accept(text)) {
        unexpected(wanted);
    }
}

void TokenCursor::unexpected(std::string_view wanted) const
{
    const Token& token = peek();
    const bool lacksOperator = m_next > 0 && m_tokens[m_next - 1].kind == Token::Kind::Number &&
                               (token.kind == Token::Kind::Name || token.text == "(");
    if (lacksOperator) {
        throw FormulaError(fmt::format("expected {}, but found '{}'. Is a * missing?", wanted, token.text), token.span,
                           fmt::format("* {}", token.text));
    }
    const std::string found =
        token.kind == Token::Kind::End ? "the formula ends" : fmt::format("found '{}'", token.text);
    throw FormulaError(fmt::format("expected {}, but {}.", wanted, found), token.span);
}

std::string TokenCursor::skipIndex()
{
    std::string text;
    for (int open = 0; peek().kind != Token::Kind::End; text += take().text) {
        const std::string_view next = peek().text;
        open += next == "(" || next == "[" ? 1 : next == ")" || next == "]" ? -1 : 0;
        if (open < 0 || (open == 0 && (next == "," || next == ";"))) {
            break;
        }
    }
    return text;
}

} // namespace ulpscope
