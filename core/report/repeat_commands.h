#pragma once

#include "core/run/run.h"

namespace ulpscope {

/// Command lines for a POSIX shell that measure a run's cells again, and ask its questions again.
std::vector<std::string> repeatCommands(const Run& run);

} // namespace ulpscope
