#pragma once

#include "core/results/chart/chart.h"
#include "core/results/inspection/output_data.h"

namespace ulpscope {

/// One output of a launch: along its index as errors, as the gap between the first two results or as values; or, as a
/// heat map, a picture of each result beside a map of their gaps. No pixel loses its worst value. The data must have a
/// result. Throws Cancelled.
Chart outputChart(std::shared_ptr<const OutputData> data, const ChartChoices& choices,
                  const std::stop_token& stop = {});

} // namespace ulpscope
