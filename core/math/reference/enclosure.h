#pragma once

#include "core/basics/number/big_float.h"

#include <functional>
#include <span>

namespace ulpscope {

/// An interval that certainly holds a real value; or one NaN, infinity or signed zero.
struct Enclosure {
    enum class State : std::uint8_t {
        Known,
        Open,      ///< Nothing is known at this precision.
        Undefined, ///< C gives the expression no value, as for an integer cast out of range.
    };

    State state = State::Open;
    BigFloat low;
    BigFloat high;
    /// The ends are neighbours at the working precision, and the value lies strictly between them.
    bool isStrict = false;

    static Enclosure of(Wide value);
    /// Around a number that MPFR rounded to nearest, given the sign of (rounded - exact).
    static Enclosure around(BigFloat rounded, int ternary);

    bool isKnown() const { return state == State::Known; }
    bool isNan() const { return isKnown() && mpfr_nan_p(low); }
    bool isPoint() const;
};

using Enclosures = std::span<const Enclosure* const>;
using Points = std::span<const mpfr_srcptr>;

/// Rounds a function of exact numbers to nearest, and returns MPFR's ternary value.
using PointFunction = std::function<int(mpfr_ptr, Points)>;

/// Encloses a function that is monotone in each argument on either side of zero, by its values at the corners of the
/// arguments' box. If it is so only piecewise, `piece` numbers the pieces.
Enclosure overCorners(const PointFunction& function, Enclosures arguments, mpfr_prec_t precision,
                      const PointFunction& piece = {});

/// Encloses a function of one argument whose slope never exceeds 4.
Enclosure withGentleSlope(const PointFunction& function, const Enclosure& argument, mpfr_prec_t precision);

} // namespace ulpscope
