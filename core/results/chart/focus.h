#pragma once

#include "core/results/chart/chart.h"
#include "core/results/inspection/drill_down.h"

namespace ulpscope {

/// Where in a chart the drill-down looks. It outlasts the chart, which is made again for every new size or sample.
struct Focus {
    std::optional<std::size_t> panel; ///< Without one, the panel that shows the worst cell.
    std::optional<std::size_t> trace; ///< The curve that was clicked, which decides among several probes.
    Zoom ranges;
    Row around;
    std::optional<std::size_t> sample; ///< The one that was clicked.
};

Region regionOf(const Chart& chart, const Focus& focus);

} // namespace ulpscope
