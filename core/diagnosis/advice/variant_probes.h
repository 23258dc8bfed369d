#pragma once

#include "core/records/probe/probe.h"
#include "core/records/run/explanation.h"

namespace ulpscope {

struct VariantProbe {
    RemedyId id;
    Probe probe;
};

/// The remedies that compute the same real function, each on the probe's own ranges or rows.
std::vector<VariantProbe> variantProbes(const Probe& probe);

} // namespace ulpscope
