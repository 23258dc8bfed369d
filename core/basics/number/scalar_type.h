#pragma once

#include "core/basics/base/enum_names.h"

#include <array>
#include <cstddef>
#include <cstdint>
#include <limits>

namespace ulpscope {

/// Holds every value of every scalar type exactly, with room to spare in digits and in range.
using Wide = long double;
static_assert(std::numeric_limits<Wide>::digits >= 64, "ulpscope needs an extended long double");

enum class ScalarType : std::uint8_t { Half, Float, Double, Char, UChar, Short, UShort, Int, UInt, Long, ULong };

constexpr auto enumNames(ScalarType)
{
    return std::array{"half", "float", "double", "char", "uchar", "short", "ushort", "int", "uint", "long", "ulong"};
}

/// The type of "float", or of the lanes of "float4".
constexpr std::optional<ScalarType> laneTypeNamed(std::string_view name)
{
    for (const std::string_view width : {"16", "2", "3", "4", "8"}) {
        if (name.ends_with(width)) {
            return fromName<ScalarType>(name.substr(0, name.size() - width.size()));
        }
    }
    return fromName<ScalarType>(name);
}

inline constexpr std::array floatingTypes{ScalarType::Float, ScalarType::Double, ScalarType::Half};

constexpr bool isFloating(ScalarType type)
{
    return type <= ScalarType::Double;
}

constexpr bool isUnsigned(ScalarType type)
{
    using enum ScalarType;
    return type == UChar || type == UShort || type == UInt || type == ULong;
}

inline constexpr std::array<std::size_t, 11> byteSizes{2, 4, 8, 1, 1, 2, 2, 4, 4, 8, 8};

constexpr std::size_t byteSize(ScalarType type)
{
    return byteSizes[static_cast<std::size_t>(type)];
}

constexpr int bitSize(ScalarType type)
{
    return static_cast<int>(8 * byteSize(type));
}

constexpr ScalarType signedOfSameSize(ScalarType type)
{
    using enum ScalarType;
    const std::size_t size = byteSize(type);
    return size == 1 ? Char : size == 2 ? Short : size == 4 ? Int : Long;
}

constexpr ScalarType unsignedOfSameSize(ScalarType type)
{
    return static_cast<ScalarType>(static_cast<int>(signedOfSameSize(type)) + 1);
}

struct FloatFormat {
    int precision; ///< Bits of the significand, the hidden one included.
    int minExponent;
    int maxExponent;
    Wide smallestSubnormal;
    Wide smallestNormal;
    Wide largest;
    Wide infinityStandIn; ///< The power of two that an early overflow is measured as.
};

constexpr FloatFormat formatOf(ScalarType floatingType)
{
    switch (floatingType) {
    case ScalarType::Half: return {11, -14, 15, 0x1p-24L, 0x1p-14L, 0x1.ffcp15L, 0x1p16L};
    case ScalarType::Float: return {24, -126, 127, 0x1p-149L, 0x1p-126L, 0x1.fffffep127L, 0x1p128L};
    default: return {53, -1022, 1023, 0x1p-1074L, 0x1p-1022L, 0x1.fffffffffffffp1023L, 0x1p1024L};
    }
}

/// The greatest finite value.
constexpr Wide highestOf(ScalarType type)
{
    if (isFloating(type)) {
        return formatOf(type).largest;
    }
    return static_cast<Wide>(~std::uint64_t{0} >> (64 - bitSize(type) + (isUnsigned(type) ? 0 : 1)));
}

constexpr Wide lowestOf(ScalarType type)
{
    return isUnsigned(type) ? 0 : -highestOf(type) - (isFloating(type) ? 0 : 1);
}

} // namespace ulpscope
