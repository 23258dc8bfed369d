#pragma once

#include "core/basics/base/strong.h"
#include "core/basics/number/scalar_type.h"

namespace ulpscope {

/// An error in units in the last place of the exact value.
using Ulps = Strong<double, struct UlpsTag>;

/// The exponent of one ULP at a finite real value, as OpenCL defines it: at a power of two the smaller gap counts,
/// and no gap is less than the smallest subnormal. Integers are one apart.
int ulpExponent(ScalarType type, Wide exact);

Wide ulpSize(ScalarType type, Wide exact);

} // namespace ulpscope
