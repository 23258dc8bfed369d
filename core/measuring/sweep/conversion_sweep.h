#pragma once

#include "core/measuring/sweep/cell_job.h"

namespace ulpscope {

/// As sweepCell, for a probe that is one conversion. It is always screened on the host.
Cell sweepConversion(const CellJob& job);

} // namespace ulpscope
