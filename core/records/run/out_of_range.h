#pragma once

#include "core/basics/number/column.h"

#include <optional>
#include <string>

namespace ulpscope {

/// What a conversion does with values that its destination cannot hold, where the specification leaves that open.
enum class Overflow : std::uint8_t { Wraps, Clamps, Constant, Mixed };

constexpr auto enumNames(Overflow)
{
    return std::array{"wraps", "clamps", "constant", "mixed"};
}

/// Consecutive finite inputs that a device treats alike.
struct OverflowStretch {
    Scalar from;
    Scalar to;
    Overflow behaviour = Overflow::Mixed;
    std::optional<Scalar> constant;
};

struct OutOfRange {
    Overflow behaviour = Overflow::Mixed; ///< Over all the finite inputs.
    std::vector<OverflowStretch> stretches;
    std::optional<Scalar> ofNan;
    std::optional<Scalar> ofPlusInfinity;
    std::optional<Scalar> ofMinusInfinity;

    /// As in "Out of range it wraps. NaN gives 0, +inf 0 and -inf 0."
    std::string text() const;
};

} // namespace ulpscope
