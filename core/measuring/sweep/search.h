#pragma once

#include "core/measuring/sweep/cell_job.h"

namespace ulpscope {

/// Spends the plan's search time on finding the largest error. What it finds is a lower bound. If it is cancelled, the
/// cell holds what was found so far.
Cell searchCell(const CellJob& job);

} // namespace ulpscope
