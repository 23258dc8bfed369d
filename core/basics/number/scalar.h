#pragma once

#include "core/basics/base/strong.h"
#include "core/basics/number/scalar_type.h"

#include <bit>
#include <cmath>

namespace ulpscope {

/// A bit pattern, zero-extended from its type's width.
using Bits = Strong<std::uint64_t, struct BitsTag>;

/// A value's place among all patterns of its type: negative NaNs, -inf, ... -0, +0, ... +inf, NaNs.
using Ordinal = Strong<std::uint64_t, struct OrdinalTag>;

enum class Rounding : std::uint8_t { NearestEven, TowardZero, Up, Down };

constexpr auto enumNames(Rounding)
{
    return std::array{"rte", "rtz", "rtp", "rtn"};
}

/// One value of an OpenCL C scalar type. Equality compares bits.
class Scalar {
public:
    constexpr Scalar() = default;
    constexpr Scalar(ScalarType type, Bits bits) : m_type(type), m_bits(bits.value & allBits(type)) {}

    /// Rounds once. An integer type truncates and saturates, and takes NaN as 0.
    static Scalar rounded(ScalarType type, Wide value, Rounding rounding = Rounding::NearestEven);
    static Scalar atOrdinal(ScalarType type, Ordinal ordinal);

    constexpr ScalarType type() const { return m_type; }
    constexpr Bits bits() const { return m_bits; }
    Wide value() const;
    Ordinal ordinal() const;
    /// The value `steps` places up (or down) the ordinals.
    Scalar neighbour(std::int64_t steps) const;

    bool signBit() const { return !isUnsigned(m_type) && (m_bits.value & signMask(m_type)) != 0; }
    bool isNan() const { return isFloating(m_type) && magnitudeBits() > infinityBits(); }
    bool isSignallingNan() const { return isNan() && (m_bits.value & (hiddenBit() >> 1)) == 0; }
    bool isFinite() const { return !isFloating(m_type) || magnitudeBits() < infinityBits(); }
    bool isSubnormal() const { return isFloating(m_type) && magnitudeBits() != 0 && magnitudeBits() < hiddenBit(); }

    /// The same value with every NaN made the one quiet NaN, since sign and payload mean nothing.
    Scalar canonical() const { return isNan() ? Scalar(m_type, Bits(infinityBits() | hiddenBit() >> 1)) : *this; }

    bool operator==(const Scalar&) const = default;

    static constexpr std::uint64_t allBits(ScalarType type) { return ~std::uint64_t{0} >> (64 - bitSize(type)); }

private:
    static constexpr std::uint64_t signMask(ScalarType type) { return std::uint64_t{1} << (bitSize(type) - 1); }
    std::uint64_t magnitudeBits() const { return m_bits.value & ~signMask(m_type); }
    std::uint64_t hiddenBit() const { return std::uint64_t{1} << (formatOf(m_type).precision - 1); }
    std::uint64_t infinityBits() const { return signMask(m_type) - hiddenBit(); }

    ScalarType m_type = ScalarType::Float;
    Bits m_bits;
};

inline Wide Scalar::value() const
{
    switch (m_type) {
    case ScalarType::Float: return std::bit_cast<float>(static_cast<std::uint32_t>(m_bits.value));
    case ScalarType::Double: return std::bit_cast<double>(m_bits.value);
    case ScalarType::Half: return std::bit_cast<_Float16>(static_cast<std::uint16_t>(m_bits.value));
    default: break;
    }
    return signBit() ? -static_cast<Wide>(allBits(m_type) - m_bits.value) - 1 : static_cast<Wide>(m_bits.value);
}

inline Ordinal Scalar::ordinal() const
{
    if (isUnsigned(m_type)) {
        return Ordinal(m_bits.value);
    }
    return Ordinal(isFloating(m_type) && signBit() ? ~m_bits.value & allBits(m_type) : m_bits.value ^ signMask(m_type));
}

/// Whether two results are the same: equal bits, or both NaN.
inline bool sameResult(Scalar first, Scalar second)
{
    return first.canonical() == second.canonical();
}

/// How many steps of the type lie between two values that are not NaN. The two zeros are 0 apart.
std::uint64_t stepsBetween(Scalar first, Scalar second);

} // namespace ulpscope
