#pragma once

#include "core/source/snippet/read_formula.h"

namespace ulpscope::lowering {

/// What readFormula() asks of ulpscope-compiler. Throws CompileError or InputError.
Lowered lowerSnippet(const LoweringRequest& request);

} // namespace ulpscope::lowering
