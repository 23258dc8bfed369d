#pragma once

#include "core/measuring/judging/inspector.h"

namespace ulpscope {

/// One side of a comparison of two exhaustive sweeps.
struct SweptCell {
    const Cell& cell;
    const StoredSamples& samples;
};

struct SingleChange {
    Row inputs;
    std::uint64_t steps = 0;
    std::optional<std::pair<Scalar, Scalar>> results; ///< Before and after, if only one pair fits.
    Change direction = Change::Different;             ///< If all pairs that fit agree on it.
};

/// A bin's hash is the sum of its results' bits, each times an odd factor that its input decides. So if one result
/// changed, the hashes differ by a multiple of that input's factor. Gives the input, if just one fits with results that
/// the two cells could have given.
std::optional<SingleChange> singleChangeIn(const Probe& probe, std::size_t bin, SweptCell before, SweptCell after);

} // namespace ulpscope
