#pragma once

#include "core/basics/number/scalar.h"

#include <limits>
#include <string_view>

namespace ulpscope {

/// How finely a column of decimals was printed, whether with a number of digits, as by %g, or of decimals, as by %f.
struct PrintPrecision {
    int digits = 0;                                   ///< The most significant digits that any number has.
    int decimals = std::numeric_limits<short>::min(); ///< The finest place that any has: 3 for 0.125, -4 for 1.2e5.

    /// Takes a number as C spells it, in lower case. Any that is not a decimal is ignored.
    void add(std::string_view spelling);
    /// How far printing may have moved the value. A column of short numbers is taken to hold round ones, and has 0.
    Wide marginAt(Wide value) const;
    /// Whether `actual` may have been printed as `printed`.
    bool admits(Scalar printed, Scalar actual) const;
};

} // namespace ulpscope
