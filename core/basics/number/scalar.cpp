#include "core/basics/number/scalar.h"

#include <algorithm>

namespace ulpscope {
namespace {

Bits nearestBits(ScalarType type, Wide value)
{
    switch (type) {
    case ScalarType::Half: return Bits(std::bit_cast<std::uint16_t>(static_cast<_Float16>(value)));
    case ScalarType::Float: return Bits(std::bit_cast<std::uint32_t>(static_cast<float>(value)));
    case ScalarType::Double: return Bits(std::bit_cast<std::uint64_t>(static_cast<double>(value)));
    default: break;
    }
    const Wide inRange = std::isnan(value) ? 0 : std::clamp(value, lowestOf(type), highestOf(type));
    return Bits(inRange < 0 ? static_cast<std::uint64_t>(static_cast<std::int64_t>(inRange))
                            : static_cast<std::uint64_t>(inRange));
}

} // namespace

Scalar Scalar::rounded(ScalarType type, Wide value, Rounding rounding)
{
    const Scalar nearest(type, nearestBits(type, value));
    if (rounding == Rounding::NearestEven || !isFloating(type)) {
        return nearest;
    }
    const bool goesUp = rounding == Rounding::Up || (rounding == Rounding::TowardZero && value < 0);
    const bool overshot = goesUp ? nearest.value() < value : nearest.value() > value;
    return overshot ? nearest.neighbour(goesUp ? 1 : -1) : nearest;
}

Scalar Scalar::atOrdinal(ScalarType type, Ordinal ordinal)
{
    if (isUnsigned(type)) {
        return {type, Bits(ordinal.value)};
    }
    const bool negativeFloat = isFloating(type) && (ordinal.value & signMask(type)) == 0;
    return {type, Bits(negativeFloat ? ~ordinal.value : ordinal.value ^ signMask(type))};
}

Scalar Scalar::neighbour(std::int64_t steps) const
{
    return atOrdinal(m_type, Ordinal(ordinal().value + static_cast<std::uint64_t>(steps)));
}

std::uint64_t stepsBetween(Scalar first, Scalar second)
{
    const std::uint64_t low = std::min(first.ordinal(), second.ordinal()).value;
    const std::uint64_t high = std::max(first.ordinal(), second.ordinal()).value;
    const bool passesBothZeros = isFloating(first.type()) && first.signBit() != second.signBit();
    return high - low - (passesBothZeros ? 1 : 0);
}

} // namespace ulpscope
