#pragma once

#include "ui/state/comparison.h"

class QMenu;

namespace ulpscope::ui {

/// The other measures and forms of the chart on show, and the ways to try more of its inputs.
void fillChartMenu(QMenu& menu, Comparison& comparison);

} // namespace ulpscope::ui
