#pragma once

#include "core/records/run/run.h"
#include "core/results/document/document.h"

namespace ulpscope {

/// Read speeds, formats, and a kernel to copy for each API; nothing if the run has no image probe.
Document imagesDocument(const Run& run);

} // namespace ulpscope
