#pragma once

#include "core/math/spec/claims.h"

namespace ulpscope {

constexpr FpConfig withFeatures(FpConfig config, std::initializer_list<FpFeature> features)
{
    for (const FpFeature feature : features) {
        config.bits |= std::uint64_t{1} << static_cast<int>(feature);
    }
    return config;
}

/// Infinities, NaN and every rounding mode, but neither subnormals nor a fused multiply-add.
inline constexpr FpConfig everyRoundingMode = withFeatures(
    {}, {FpFeature::InfinityAndNan, FpFeature::RoundToNearest, FpFeature::RoundToZero, FpFeature::RoundToInfinity});

} // namespace ulpscope
