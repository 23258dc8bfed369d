#pragma once

#include "core/diagnosis/explain/explain.h"
#include "core/results/inspection/drill_down.h"

namespace ulpscope {

/// Asks why the charted cells gave what they did for one listed input. A device that is installed is run again, and
/// any other is explained from the bits that the run holds.
Question questionAbout(const ChartData& chartData, const DrillDown& list, const InputRow& row,
                       const std::vector<Device>& installed);

/// The same explanation, with a verdict on a number that a person saw; with none, if `observed` is empty. It runs no
/// driver. Throws InputError.
Explanation withObserved(Explanation explanation, const std::string& observed);

} // namespace ulpscope
