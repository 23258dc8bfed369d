#pragma once

#include "core/measuring/sweep/cell_job.h"

namespace ulpscope {

/// Tries every input in the probe's ranges, with a fast first pass that compares each result with an estimate. See
/// ProbeKind::sweep.
Cell sweepByEstimates(const CellJob& job);

} // namespace ulpscope
