#pragma once

#include "core/results/compare/run_diff.h"

namespace ulpscope {

/// Adds to `diff` what changed in the runs' launches, which are its parts 0 and 1 in `combined`. Launches are matched
/// by their place, kernel and inputs. Returns whether it compared any values. Throws Cancelled or InputError.
bool compareLaunches(RunDiff& diff, const Run& before, const Run& after, const CombinedRuns& combined,
                     const DevicePairs& pairs, const std::stop_token& stop);

} // namespace ulpscope
