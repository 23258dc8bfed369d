#pragma once

#include "core/source/listing/listing.h"

#include <clang/Lex/Preprocessor.h>
#include <llvm/ADT/DenseMap.h>

namespace ulpscope::frontend {

/// The tokens that the parser saw, from which preprocessed text is made. Unlike the output of `clang -E`, each is still
/// tied to the syntax tree and to the place where it is written.
class TokenStream {
public:
    struct Token {
        clang::SourceLocation location;
        clang::tok::TokenKind kind = clang::tok::unknown; ///< `hash` for a whole pragma.
        /// A driver's macro is kept by name. Its first token has the name, and the others have no text.
        std::string text;
        bool isOfDriversMacro = false;
        std::optional<SourceSpan> span; ///< In the text, if it is kept.
    };

    /// Must be called before parsing.
    void watch(clang::Preprocessor& preprocessor);

    const std::vector<Token>& tokens() const { return m_tokens; }
    std::optional<std::size_t> indexOf(clang::SourceLocation location) const;

    /// Writes the tokens that are kept, after `start`, and notes their spans.
    std::string layOut(std::string start, const std::vector<bool>& isKept);
    /// Clang ends `(float4)(x)` at the x. This takes in the parentheses that the range leaves open.
    clang::SourceRange balanced(clang::SourceRange range) const;
    /// Nothing if an end is not in the text.
    std::optional<SourceSpan> spanOf(clang::SourceRange range) const;
    bool isOfDriversMacro(clang::SourceLocation location) const;

private:
    class PragmaWatch;

    void add(const clang::Token& token);
    /// The name of the outermost macro of the driver's whose definition holds the token.
    std::optional<clang::SourceLocation> driversMacroOf(clang::SourceLocation location) const;

    clang::Preprocessor* m_preprocessor = nullptr;
    std::vector<Token> m_tokens;
    llvm::DenseMap<clang::SourceLocation, std::size_t> m_indices;
    std::optional<clang::SourceLocation> m_lastMacro;
    std::vector<clang::SourceLocation> m_openMacros; ///< Those whose argument is being read.
};

} // namespace ulpscope::frontend
