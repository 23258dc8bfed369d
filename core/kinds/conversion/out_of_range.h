#pragma once

#include "core/math/formula/conversion.h"
#include "core/records/run/results.h"

#include <optional>
#include <string>

namespace ulpscope {

/// What a conversion does with values that its destination cannot hold, where that is implementation-defined.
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

/// A conversion's Figures::own, if it met inputs whose result is implementation-defined.
struct OutOfRange {
    Overflow behaviour = Overflow::Mixed; ///< Over all the finite inputs.
    std::vector<OverflowStretch> stretches;
    std::optional<Scalar> ofNan;
    std::optional<Scalar> ofPlusInfinity;
    std::optional<Scalar> ofMinusInfinity;

    /// As in "Out of range it wraps. NaN gives 0, +inf 0 and -inf 0."
    std::string text() const;
};

/// Whether one out-of-range result is what wrapping gives, and what clamping gives. The input must be finite.
bool fitsWrapping(const Conversion& conversion, Scalar input, Scalar result);
bool fitsClamping(const Conversion& conversion, Scalar input, Scalar result);

/// What a device did where the result is implementation-defined; nothing if no finite input was of that kind.
/// The inputs must be in ascending order.
std::optional<OutOfRange> surveyOverflow(const Conversion& conversion, const Column& inputs, const Results& results);

} // namespace ulpscope
