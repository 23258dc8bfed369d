#pragma once

#include "core/formula/calculation.h"
#include "core/reference/enclosure.h"

namespace ulpscope {

/// Encloses an operation's real value, given known arguments, the step's type and a working precision.
using ExactFunction = std::function<Enclosure(Enclosures, ScalarType, mpfr_prec_t)>;

const ExactFunction& exactFunction(const OperationName& operation);

} // namespace ulpscope
