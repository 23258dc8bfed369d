#pragma once

#include "core/measuring/sweep/cell_job.h"

namespace ulpscope {

/// See ProbeKind::sweep. The results are always judged on the host.
Cell sweepConversion(const CellJob& job);

} // namespace ulpscope
