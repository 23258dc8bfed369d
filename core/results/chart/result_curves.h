#pragma once

#include "core/results/chart/chart.h"

namespace ulpscope {

/// Gives each panel's series the results themselves in place of their errors, on one vertical axis, and shades the
/// inputs at which a conversion is defined. Sizes are those of one plot, in pixels.
void plotResults(Chart& chart, std::size_t width, std::size_t height);

} // namespace ulpscope
