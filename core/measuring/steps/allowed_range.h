#pragma once

#include "core/math/spec/claims.h"
#include "core/math/spec/option_set.h"
#include "core/measuring/steps/steps.h"
#include <limits>

namespace ulpscope {

/// Values from `low` to `high`; or NaN, if both are.
struct AllowedRange {
    Wide low = -std::numeric_limits<Wide>::infinity();
    Wide high = std::numeric_limits<Wide>::infinity();
    bool mayBeNan = false; ///< As well as those.

    bool isUnbounded() const { return std::isinf(low) && std::isinf(high) && low < high; }
    bool holds(Wide value) const
    {
        return std::isnan(value) ? std::isnan(low) || mayBeNan : low <= value && value <= high;
    }
};

/// Where a formula's result can lie if every step keeps to its limit, fused or not and flushed where that is allowed.
/// It takes no account of rearranging, and errs on the wide side.
struct AllowedResults {
    std::vector<AllowedRange> lanes;
    /// A step that has no limit, and was taken to be as rough as relaxed math may be.
    std::optional<NodeId> unlimitedStep;

    static AllowedResults of(const Stepper& stepper, const Claims& claims, const OptionSet& options);
};

} // namespace ulpscope
