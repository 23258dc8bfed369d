#pragma once

#include "core/source/listing/listing.h"

#include <clang/AST/ASTContext.h>

namespace ulpscope::frontend {

/// Nothing unless it is a number or one of OpenCL's vectors. A bool counts as an unsigned char.
std::optional<NumberType> numberTypeOf(const clang::ASTContext& context, clang::QualType type);
/// The same, but only for floating types.
std::optional<NumberType> floatingTypeOf(const clang::ASTContext& context, clang::QualType type);

/// Throws InputError for a parameter that no argument can be given for.
KernelSignature signatureOf(const clang::FunctionDecl& kernel);

} // namespace ulpscope::frontend
