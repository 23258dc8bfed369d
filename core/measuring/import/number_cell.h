#pragma once

#include "core/basics/number/print_precision.h"
#include "core/measuring/import/data_file.h"

namespace ulpscope {

/// Without the spaces around it, those that do not break or show included.
std::string_view withoutPadding(std::string_view cell);

/// Which decimal mark a cell needs in order to be a number.
enum class NumberForm : std::uint8_t {
    NotANumber,
    Neutral,   ///< 12, 1e3, inf
    Point,     ///< 1.5, 1,234,567
    Comma,     ///< 1,5, 1.234,5
    Ambiguous, ///< 1,234 and 1.234
};

NumberForm formOf(std::string_view cell);
/// With `Detect`, under either mark.
bool isNumber(std::string_view cell, DecimalMark mark);

/// The cell's number, rounded once; nothing if it spells none with that mark (`Detect` is a point here).
/// Throws InputError if the type cannot hold it. The number is added to `precision`, if there is one.
std::optional<Scalar> readNumber(std::string_view cell, DecimalMark mark, ScalarType type,
                                 PrintPrecision* precision = nullptr);

} // namespace ulpscope
