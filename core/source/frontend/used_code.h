#pragma once

#include "core/source/frontend/compiler.h"
#include "core/source/frontend/token_stream.h"

#include <clang/AST/Decl.h>

namespace ulpscope::frontend {

/// The declarations of the user's at file scope, with those inside namespaces and `extern "C"`.
std::vector<const clang::Decl*> usersDeclarations(const clang::ASTContext& context);

struct UsedCode {
    std::vector<bool> isKept;       ///< For each token.
    std::vector<Diagnostic> errors; ///< Those that lie in it, or in no declaration.
    bool dropsHostCode = false;
};

/// Finds what a kernel needs. Unused functions only slow a driver down, and host code does not compile without its
/// headers. It goes by names, so it may keep too much.
UsedCode codeUsedBy(const std::string& kernel, Compiler& compiler, const TokenStream& stream);

} // namespace ulpscope::frontend
