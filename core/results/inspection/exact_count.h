#pragma once

#include "core/results/inspection/chart_data.h"

namespace ulpscope {

/// Whether the study compares two finished sweeps that differ, and has only an estimate of how often.
bool canCountExactly(const ChartData& chartData);

/// Runs the bins in which the two sweeps differ again. The study that comes back has the exact count, and each such
/// bin's most distant results among its samples. Throws InputError if a device is not installed, or DeviceFailure.
ChartData countExactly(const ChartData& whole, const std::vector<Device>& installed, Inspector& inspector,
                       const std::function<void(double)>& progressed = {}, const std::stop_token& stop = {});

} // namespace ulpscope
