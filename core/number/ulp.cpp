#include "core/number/ulp.h"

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
    return std::ldexp(1.0L, ulpExponent(type, exact));
}

} // namespace ulpscope
