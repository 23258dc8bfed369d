#pragma once

#include "core/results/inspection/chart_data.h"

// What is peculiar to the chart of a conversion.

namespace ulpscope {

/// The inputs to lay evenly along the chart of a conversion to an integer type: a few times its destination's range, or
/// the range that was asked for. Nothing for another probe.
std::optional<Range> windowOf(const Probe& probe, const Zoom& zoom);

/// The inputs of a finite range whose results the specification prescribes, if there are any.
std::optional<Range> definedPartOf(const Range& range, const Conversion& conversion);

/// The cells of one conversion on one panel, and beside it the same cells of its portable spelling, if the run has
/// that. Any other selection stays as it is.
Selection withPortableSpelling(const Plan& plan, Selection selection);

/// What each device does out of range, as a sentence; empty if the study is of no such conversion.
std::string outOfRangeWords(const ChartData& chartData);
/// Names the portable spelling, and says whether the devices agree on it; or empty.
std::string portableWords(const ChartData& chartData);

} // namespace ulpscope
