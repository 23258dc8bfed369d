#pragma once

#include "core/basics/number/column.h"
#include "core/measuring/rewrite/formula_terms.h"

#include <span>
#include <stop_token>
#include <vector>

namespace ulpscope {

/// Some of the rows at which a term may be clearly worse than the formula. It needs no exact values, and so can look
/// through many more rows than can be judged.
std::vector<std::size_t> suspectRows(const FormulaTerms& formula, std::span<const TermId> terms, const Table& inputs,
                                     const std::stop_token& stop);

} // namespace ulpscope
