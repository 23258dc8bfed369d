#pragma once

#include "core/basics/number/column.h"
#include "core/math/formula/formula.h"
#include "core/records/probe/random.h"

namespace ulpscope {

/// Distinct, ascending inputs for a conversion or an image probe: about `count`, and never fewer than its hard cases.
Column edgeInputs(const Formula& formula, std::size_t count, Random& random);

} // namespace ulpscope
