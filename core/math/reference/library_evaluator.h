#pragma once

#include "core/basics/number/column.h"
#include "core/math/reference/library.h"

namespace ulpscope {

/// Why the host's C library cannot evaluate a calculation whose definitions were kept, or nothing if it can.
std::optional<std::string> missingFromCLibrary(const Calculation& calculation);

/// Evaluates samples [begin, end) as a C program would: each step by the C library's function of the step's type.
void evaluateWithCLibrary(const Calculation& calculation, const Table& inputs, Table& results, std::size_t begin,
                          std::size_t end);

} // namespace ulpscope
