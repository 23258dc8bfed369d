#pragma once

#include "core/results/compare/run_diff.h"

namespace ulpscope {

/// How the results of two measured cells differ. Their probes must have the same inputs.
ChangedResults changedResults(const Plan& plan, const Cell& before, const Cell& after, const std::stop_token& stop);

} // namespace ulpscope
