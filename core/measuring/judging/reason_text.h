#pragma once

#include "core/records/run/figures.h"

namespace ulpscope {

/// The reason for a cell's verdict, in full sentences.
std::string reasonText(const Figures& figures, const Formula& formula, Width width);

/// As in "on all 65,536 inputs".
std::string coverageText(const Figures& figures);
/// As in "the limit (3 ULP)".
std::string limitText(const WithinLimit& within);

} // namespace ulpscope
