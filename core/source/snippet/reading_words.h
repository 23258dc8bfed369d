#pragma once

#include "core/math/formula/formula.h"

namespace ulpscope {

/// The function's name, or else the text; with the output, if there are several.
std::string titleOf(const Formula& formula);

/// Sentences on how clang read the text: the inputs, the result, and all that was inferred or assumed.
std::vector<std::string> readingOf(const Formula& formula);

/// The names whose types the text leaves open, each with the type that it was given.
std::map<std::string, std::string> inferredTypesOf(const Formula& formula);

} // namespace ulpscope
