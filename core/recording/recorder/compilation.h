#pragma once

#include "core/recording/spool/spool.h"

namespace ulpscope::recorder {

/// OpenCL's string of options as separate arguments, without their double quotes.
std::vector<std::string> splitOptions(const char* options);

/// Completes a unit whose source and named headers are stored. The files that it includes are stored now, since a
/// program may delete them once it is built.
spool::Unit compiledUnit(const spool::Spool& spool, spool::Unit unit, const std::vector<std::string>& options,
                         Language language);

} // namespace ulpscope::recorder
