#pragma once

#include "core/records/run/advice.h"

namespace ulpscope {

/// As in "a scaled error of 0.0001" or "3 ULP".
std::string errorInWords(Metric metric, double error);

std::string conclusionOf(const Advice& advice, const DeviceAdvice& result);

} // namespace ulpscope
