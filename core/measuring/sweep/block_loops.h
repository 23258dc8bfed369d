#pragma once

#include "core/measuring/sweep/screening.h"

/// The host screen's inner loops, in the widest vector instructions that the processor has.
namespace ulpscope {

/// The values of `count` consecutive patterns from `first`.
void consecutiveValues(Scalar first, double* values, std::size_t count);
/// Packed values of at most 32 bits.
void unpackValues(ScalarType type, const std::byte* packed, double* values, std::size_t count);

struct Digest {
    std::uint64_t hash = 0;
    bool isUniform = false; ///< All results are the same.
};

Digest digestOf(ScalarType type, const std::byte* packed, IndexRange indices, std::size_t output);

/// The largest sizes for the first four keys of a summary.
using Maxima = std::array<double, KEY_EXACT + 1>;

/// The maxima of a block, if screen_result would find every result in it plainly measured.
std::optional<Maxima> plainMaxima(const double* results, const double* low, const double* high, std::size_t count,
                                  const screening::ScreenRules& rules, double scaleFloor, double sentinel);

} // namespace ulpscope
