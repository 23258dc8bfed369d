#pragma once

#include "core/results/summary/findings.h"

namespace ulpscope {

/// How devices differ out of range, and the portable spelling.
std::vector<Finding> conversionFindings(const Run& run);

} // namespace ulpscope
