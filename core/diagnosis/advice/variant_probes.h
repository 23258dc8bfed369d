#pragma once

#include "core/records/probe/probe.h"

namespace ulpscope {

struct VariantProbe {
    std::string title;
    Probe probe;
};

/// The remedies that compute the same real function, each on the probe's own ranges or rows.
std::vector<VariantProbe> variantProbes(const Probe& probe);

} // namespace ulpscope
