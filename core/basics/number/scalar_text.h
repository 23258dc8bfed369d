#pragma once

#include "core/basics/number/scalar.h"

#include <optional>
#include <string>
#include <string_view>

namespace ulpscope {

/// Whether a number is written as a hex float or as raw bits.
bool isHexadecimal(std::string_view text);

/// A decimal or hexadecimal number, `inf` or `nan`, rounded to odd (see BigFloat::toWide).
std::optional<Wide> parseReal(std::string_view text);

/// As parseReal, rounded once to the type; or raw bits, as 0x and exactly the type's number of hex digits.
/// Throws InputError, also for a number that the type cannot hold.
Scalar parseScalar(std::string_view text, ScalarType type);

/// Rounded once. Nothing if it overflows, or if an integer type cannot hold it exactly.
std::optional<Scalar> fitted(Wide number, ScalarType type);
/// As in "3.5 does not fit the type int, which holds whole numbers from ...".
std::string misfitText(std::string_view value, ScalarType type);

/// The shortest decimal that reads back as the same value.
std::string decimalText(Scalar value);
/// As in 0x1.8p+1; integers in decimal.
std::string hexFloatText(Scalar value);
/// As in 0x40400000.
std::string bitsText(Scalar value);

} // namespace ulpscope
