#pragma once

#include "core/measuring/rewrite/rewrite_search.h"
#include "core/records/probe/probe.h"
#include "core/records/run/explanation.h"

namespace ulpscope {

struct VariantProbe {
    RemedyId id;
    Probe probe;
    std::shared_ptr<const RewriteChecks> checks; ///< Null unless it is a rewrite that the search found.
};

/// Searches for rewrites. Gives those and the other remedies that compute the same real function, each on the probe's
/// own ranges or rows.
std::vector<VariantProbe> variantProbes(const Probe& probe, Width width, const RewriteLimits& limits = {},
                                        const std::stop_token& stop = {});

} // namespace ulpscope
