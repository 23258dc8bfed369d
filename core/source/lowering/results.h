#pragma once

#include "core/math/formula/lowered.h"
#include "core/source/lowering/evaluator.h"

namespace ulpscope::lowering {

/// Lists the outputs, and writes the formula of the one that `lowered.choices` names or else of the last. It returns
/// the type that suits that output. Throws Refusal or NeedsLanes.
ScalarType writeFormula(const Evaluator::Outcome& outcome, TermPool& terms, const Memory& memory, Lowered& lowered);

} // namespace ulpscope::lowering
