#pragma once

#include "core/math/formula/calculation.h"
#include "core/math/reference/enclosure.h"

namespace ulpscope {

/// Encloses an operation's real value, given known arguments, the step's type and a working precision.
using ExactFunction = std::function<Enclosure(Enclosures, ScalarType, mpfr_prec_t)>;

const ExactFunction& exactFunction(const OperationName& operation);

} // namespace ulpscope
