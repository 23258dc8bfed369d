#pragma once

#include "core/records/run/advice.h"
#include "core/results/document/document.h"

namespace ulpscope {

/// For each device: the responsible options, the lines to copy, the option sets that were tried, and the rewrites.
Document adviceDocument(const Advice& advice);

} // namespace ulpscope
