#pragma once

#include "core/basics/number/big_float.h"
#include "core/source/interpreter/program.h"

namespace ulpscope::interpreter {

/// To the precision of `x`.
BigFloat specialValue(SpecialFunction function, const BigFloat& x);

} // namespace ulpscope::interpreter
