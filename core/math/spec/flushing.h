#pragma once

#include "core/math/spec/formula_rules.h"

namespace ulpscope {

/// Whether the result is a zero in place of a subnormal.
bool isFlushedResult(const FormulaRules& rules, SampleInputs inputs, Scalar result, std::size_t output,
                     const Exact& exact);
/// Whether the result would be right if some of the subnormal inputs were zero.
bool hasFlushedInputs(const FormulaRules& rules, SampleInputs inputs, Scalar result, std::size_t output);

} // namespace ulpscope
