#pragma once

#include "ui/chart/plot.h"

namespace ulpscope::ui {

/// A chart that stands alone has its title in full, and a footnote. A report sets its words around it.
enum class Setting : std::uint8_t { InWindow, Alone, InReport };

/// Paints titles, legends and panels, and returns where each panel's data lie.
std::vector<PlotFrame> paintChart(QPainter& painter, const Chart& chart, QSizeF size, const ChartTheme& theme,
                                  Setting setting);

} // namespace ulpscope::ui
