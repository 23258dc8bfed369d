#pragma once

#include "core/math/formula/lexer.h"

namespace ulpscope {

/// Reads a formula's tokens one by one. Throws FormulaError.
class TokenCursor {
public:
    explicit TokenCursor(std::string_view text) : m_tokens(tokenize(text)) {}

    const Token& peek(std::size_t ahead = 0) const { return m_tokens[std::min(m_next + ahead, m_tokens.size() - 1)]; }
    const Token& take();
    bool accept(std::string_view text);
    void expect(std::string_view text, std::string_view wanted);
    [[noreturn]] void unexpected(std::string_view wanted) const;

    const std::vector<Token>& all() const { return m_tokens; }
    std::size_t position() const { return m_next; }
    void rewindTo(std::size_t position) { m_next = position; }
    /// From `start` to the end of the last token taken.
    SourceSpan spanFrom(SourceSpan start) const { return {start.begin, m_tokens[m_next - 1].span.end}; }

    /// Takes an index, which is never worked out, up to the comma, semicolon or closing bracket that ends it.
    std::string skipIndex();

private:
    std::vector<Token> m_tokens;
    std::size_t m_next = 0;
};

} // namespace ulpscope
