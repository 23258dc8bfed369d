#pragma once

#include "core/basics/number/column.h"
#include "core/math/formula/calculation.h"

#include <stop_token>

namespace ulpscope {

/// What a strict device returns: each step correctly rounded in its own type, and nothing fused.
/// An integer result that C leaves undefined is given as 0.
Table ieeeResults(const Calculation& calculation, const Table& inputs, const std::stop_token& stop = {});

} // namespace ulpscope
