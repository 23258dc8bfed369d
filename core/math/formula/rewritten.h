#pragma once

#include "core/math/formula/formula.h"

#include <string_view>

namespace ulpscope {

/// Parses a text as a rewrite of a formula, whose inputs it takes over. Throws InputError if it has others, or another
/// kind of result.
Formula parseRewrite(std::string_view text, const Formula& original);

/// The formula whose exact value is the right result. A series is not right just because it is evaluated well, so a
/// rewrite answers to its original; but one built-in answers to the specification.
const Formula& meaningOf(const Formula& formula);

} // namespace ulpscope
