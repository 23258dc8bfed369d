#pragma once

#include "core/results/document/document.h"
#include "ui/state/comparison.h"

namespace ulpscope::ui {

// What stands above a chart, or in its place.

/// A cell's error, in the unit that suits the function.
QString errorOf(const Probe& probe, const Figures& figures);
/// Empty unless a fix lies over the chart.
QString fixOutcome(const Comparison& comparison);
Document whyNoChart(Comparison& comparison);

} // namespace ulpscope::ui
