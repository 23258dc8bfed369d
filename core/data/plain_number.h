#pragma once

#include "core/number/scalar.h"

#include <optional>
#include <string_view>

namespace ulpscope {

/// What parseScalar gives for a well-formed number in lower case without a plus sign, but without MPFR where that is
/// safe. Throws InputError if the type cannot hold it.
Scalar plainNumber(std::string_view spelling, ScalarType type);

/// Rounded once. Nothing if it overflows, or if an integer type cannot hold it exactly.
std::optional<Scalar> fitted(Wide number, ScalarType type);

} // namespace ulpscope
