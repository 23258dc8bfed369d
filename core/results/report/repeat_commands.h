#pragma once

#include "core/records/run/run.h"

namespace ulpscope {

/// Command lines for a POSIX shell that measure a run's cells again, and ask its questions again. Longer ones are
/// continued between flags.
std::vector<std::string> repeatCommands(const Run& run, std::size_t lineLength = std::string::npos);

} // namespace ulpscope
