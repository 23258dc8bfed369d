#pragma once

#include "core/records/probe/probe.h"

namespace ulpscope {

/// A probe from a floating type is named as OpenCL names its function, and takes the run's type. Any other adds its
/// source: `convert_float_rtz(int)`. A cast is `cast_char`.
Suite conversionSuite();

} // namespace ulpscope
