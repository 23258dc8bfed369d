#pragma once

#include "core/basics/number/column.h"
#include "core/math/formula/formula.h"
#include "core/records/probe/random.h"

namespace ulpscope {

/// What the formula's output holds: the input's value, or a code that stands for a fraction of its type's largest.
enum class Destination : std::uint8_t { Value, NormalisedCode };

/// Distinct, ascending inputs that crowd around the output's edges and ties: about `count`, and all the hard cases.
Column inputsNearEdges(const Formula& formula, Destination destination, std::size_t count, Random& random);

} // namespace ulpscope
