#pragma once

#include "core/math/spec/rules.h"

namespace ulpscope {

/// Where no limit applies, a result this close to a value counts as that value, in telling flushes and overflows apart.
inline constexpr Limit nominalLimit{Limit::Kind::Ulp, 16};

/// What became of one result. Only a Measured one has an error that counts towards the maxima.
enum class Outcome : std::uint8_t {
    Undefined, ///< The specification gives this input no result.
    Measured,
    Undecided,
    Flushed,
    WrongSpecial,  ///< The wrong zero, or not the exact value where one is prescribed.
    WrongInfinite, ///< Infinite where the exact value is not, or the reverse.
    WrongNan,      ///< NaN where the exact value is not, or the reverse.
    Unwritten,
};

constexpr auto enumNames(Outcome)
{
    return std::array{"undefined",           "measured",       "undecided", "flushed",
                      "wrong-special-value", "wrong-infinity", "wrong-nan", "unwritten"};
}

/// What the specification says of one result.
enum class Conformance : std::uint8_t {
    Unjudged,
    Passes,
    Excused, ///< Beyond the relaxed limit, where the device may use a derived formula instead.
    Violates,
};

struct Ruling {
    Outcome outcome = Outcome::Measured;
    Conformance conformance = Conformance::Unjudged;
    Wide error = 0; ///< |result - exact|, if both are numbers.
    Wide ulp = 1;
    Wide doubt = 0; ///< How far the true error may lie from `error`; 0 once it is certified.
};

/// What a violating result should have been. Members that its kind does not mention keep their defaults.
struct BrokenRule {
    enum class Kind : std::uint8_t {
        NoResult,
        Flushed,
        IlogbMacro,
        SignOfZero,
        Prescribed,   ///< It must be `required`.
        Misrounded,   ///< It must be rounded as `limit` says; if correctly, to `required`.
        WrongValue,   ///< It must be within `limit` of `required`, and has no error that could be measured.
        TooFar,       ///< The same, but it is `error` away, in the limit's unit.
        OfProbesKind, ///< A DirectRule found it, and the probe's kind words it.
    };

    Kind kind = Kind::NoResult;
    Scalar required;
    Limit limit;
    Wide error = 0;
    Rounding rounding = Rounding::NearestEven; ///< By which a DirectRule arrived at `required`.

    bool operator==(const BrokenRule&) const = default;
};

constexpr auto enumNames(BrokenRule::Kind)
{
    return std::array{"no-result",  "flushed",     "ilogb-macro", "sign-of-zero",  "prescribed",
                      "misrounded", "wrong-value", "too-far",     "of-probes-kind"};
}

} // namespace ulpscope
