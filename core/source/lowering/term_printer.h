#pragma once

#include "core/math/formula/lowered.h"
#include "core/source/lowering/terms.h"

namespace ulpscope::lowering {

/// Sets the `text` of a formula for the result, and adds to the `otherNames`. `assigned` has the last value of each
/// input that the code assigns to. Throws Refusal.
void printFormula(const Term* result, const std::map<const Term*, const Term*>& assigned, Lowered& lowered);

/// Without spaces and with variables by name, as in the subscript of an input's name.
std::string subscriptText(const Term* term);

} // namespace ulpscope::lowering
