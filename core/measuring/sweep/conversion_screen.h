#pragma once

#include "core/devices/backend/backend.h"
#include "core/math/spec/judge.h"
#include "core/records/run/figures.h"

namespace ulpscope {

/// What is kept of one bin of an exhaustive sweep of a conversion.
struct ConversionBin {
    Fingerprint hash;
    Counts counts; ///< `unwritten` counts wrong results that look like the sentinel.
    /// By index: the worst of each outcome, and the first that rules out each way to overflow.
    std::map<std::uint64_t, Scalar> witnesses;
};

/// Needs no estimates and leaves nothing undecided: a conversion is monotone, so judging the ends of a run of equal
/// results judges all of it. `bin` must lie within the chunk.
ConversionBin screenConversion(const Judge& judge, const SweepDomain& domain, const Chunk& chunk, IndexRange bin);

} // namespace ulpscope
