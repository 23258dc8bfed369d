#pragma once

#include "core/measuring/sweep/cell_job.h"

namespace ulpscope {

/// Tries every input in the probe's ranges; see whyNotExhaustive. If it is cancelled on the way, the cell holds what
/// was measured, as partial.
Cell sweepCell(const CellJob& job);

} // namespace ulpscope
