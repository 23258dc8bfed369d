#pragma once

#include "core/results/chart/chart.h"

namespace ulpscope {

/// What a chart of A and B comes to, in a sentence or two with real values. Either side may be missing.
std::string comparisonFinding(const Chart& chart);

/// The input at which the finding says that a side violates the specification or is far off; or empty.
Row inputOfProblem(const ChartData& data);

} // namespace ulpscope
