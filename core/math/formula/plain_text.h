#pragma once

#include "core/math/formula/lexer.h"

#include <set>

/// The parser knows only a small part of C. These find the texts that a compiler might read differently.
namespace ulpscope {

/// The text is not for the parser, though it may be good C.
class NotPlain : public FormulaError {
public:
    explicit NotPlain(SourceSpan where) : FormulaError("this is more than a plain formula.", where) {}
};

/// Throws NotPlain for control flow, pointers, vectors, directives, and what may be the name of a type.
void checkPlainTokens(std::string_view text);

/// Whether C gives a variable, element or member with this name a type or a meaning that the parser would not.
bool needsDeclaration(const std::string& name, const std::set<std::string>& otherNames);

} // namespace ulpscope
