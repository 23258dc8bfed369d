#pragma once

#include "core/basics/number/scalar.h"

#include <cfloat>

namespace ulpscope::interpreter {

#if LDBL_MANT_DIG >= 113
using Quad = long double;
#else
using Quad = __float128;
#endif

/// Stands for the set of defects that a value depends on. See DefectLog.
using Label = std::uint16_t;

/// A scalar in a register. Vectors and structs take one for each lane or member.
struct Value {
    std::uint64_t bits = 0; ///< Zero-extended.
    Label label = 0;
    /// Unless it is 0, `bits` are `wide` rounded to the floating type of this many bytes.
    std::uint8_t wideSize = 0;
    Quad wide = 0;
};

[[gnu::always_inline]] inline void assign(Value& to, std::uint64_t bits, Label label)
{
    to.bits = bits;
    to.label = label;
    to.wideSize = 0;
}

/// Member by member, since a wider load would have to wait for the stores that made `from`.
[[gnu::always_inline]] inline void assign(Value& to, const Value& from)
{
    to.bits = from.bits;
    to.label = from.label;
    to.wideSize = from.wideSize;
    if (from.wideSize != 0) {
        to.wide = from.wide;
    }
}

inline float asFloat(std::uint64_t bits)
{
    return std::bit_cast<float>(static_cast<std::uint32_t>(bits));
}

inline std::int64_t signExtended(std::uint64_t bits, unsigned unusedBits)
{
    return static_cast<std::int64_t>(bits << unusedBits) >> unusedBits;
}

template <typename Real>
[[gnu::always_inline]] inline Real numberIn(std::uint64_t bits, ScalarType type)
{
    switch (type) {
    case ScalarType::Float: return asFloat(bits);
    case ScalarType::Double: return static_cast<Real>(std::bit_cast<double>(bits));
    case ScalarType::Half: return static_cast<float>(std::bit_cast<_Float16>(static_cast<std::uint16_t>(bits)));
    default: break;
    }
    return isUnsigned(type) ? static_cast<Real>(bits) : static_cast<Real>(signExtended(bits, 64 - bitSize(type)));
}

template <typename Real>
[[gnu::always_inline]] inline std::uint64_t nearestBits(ScalarType floatingType, Real value)
{
    switch (floatingType) {
    case ScalarType::Float: return std::bit_cast<std::uint32_t>(static_cast<float>(value));
    case ScalarType::Double: return std::bit_cast<std::uint64_t>(static_cast<double>(value));
    default: return std::bit_cast<std::uint16_t>(static_cast<_Float16>(value));
    }
}

inline bool hasWide(const Value& value, ScalarType type)
{
    return value.wideSize == byteSize(type) && isFloating(type);
}

inline Quad quadOf(const Value& value, ScalarType type)
{
    return hasWide(value, type) ? value.wide : numberIn<Quad>(value.bits, type);
}

/// Rounded to odd, so that rounding it again gives what a single rounding would.
inline Wide roundedToOdd(Quad value)
{
    const auto nearest = static_cast<Wide>(value);
    if (nearest == value || !std::isfinite(nearest)) {
        return nearest;
    }
    const Wide other = std::nextafter(nearest, (nearest < value ? 1 : -1) * std::numeric_limits<Wide>::infinity());
    // Halfway between two neighbours rounds to the even one.
    return static_cast<Wide>((static_cast<Quad>(nearest) + other) / 2) == nearest ? other : nearest;
}

inline Wide wideOf(const Value& value, ScalarType type)
{
    return hasWide(value, type) ? roundedToOdd(value.wide) : numberIn<Wide>(value.bits, type);
}

inline Value wideValue(ScalarType floatingType, Quad value, Label label, Rounding rounding = Rounding::NearestEven)
{
    return {rounding == Rounding::NearestEven
                ? nearestBits(floatingType, value)
                : Scalar::rounded(floatingType, roundedToOdd(value), rounding).bits().value,
            label, static_cast<std::uint8_t>(byteSize(floatingType)), value};
}

} // namespace ulpscope::interpreter
