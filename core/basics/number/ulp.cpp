#include "core/basics/number/ulp.h"

#include <bit>
#include <cmath>

namespace ulpscope {

int ulpExponent(ScalarType type, Wide exact)
{
    if (!isFloating(type)) {
        return 0;
    }
    const FloatFormat format = formatOf(type);
    int binade = format.minExponent;
    if (std::fabs(exact) > format.smallestNormal) {
        const Wide fraction = std::frexp(std::fabs(exact), &binade);
        binade -= fraction == 0.5L ? 2 : 1;
    }
    return binade - format.precision + 1;
}

Wide ulpSize(ScalarType type, Wide exact)
{
    // Well inside a binade of the normal range, a double's exponent tells it without a call.
    constexpr std::uint64_t fractionMask = (std::uint64_t{1} << 52) - 1;
    const auto size = static_cast<double>(std::fabs(exact));
    const auto bits = std::bit_cast<std::uint64_t>(size);
    const FloatFormat format = formatOf(type);
    if (isFloating(type) && (bits & fractionMask) != 0 && size > format.smallestNormal && std::isfinite(size)) {
        return std::bit_cast<double>(bits & ~fractionMask) *
               std::bit_cast<double>(std::uint64_t(1024 - format.precision) << 52);
    }
    return std::ldexp(1.0L, ulpExponent(type, exact));
}

} // namespace ulpscope
