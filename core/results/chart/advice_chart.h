#pragma once

#include "core/records/run/advice.h"
#include "core/results/chart/chart.h"

#include <optional>

namespace ulpscope {

/// The error of each remedy and option set against its time. Nothing unless at least two were timed.
std::optional<Chart> errorAgainstTime(const Advice& advice, const DeviceAdvice& result);

} // namespace ulpscope
