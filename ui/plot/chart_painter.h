#pragma once

#include "ui/plot/plot.h"

namespace ulpscope::ui {

/// A chart that stands alone has a title and a footnote. The window and a report put their own words around it.
enum class Setting : std::uint8_t { Alone, Embedded };

/// Paints titles, legends and panels, and returns where each panel's data lie.
std::vector<PlotFrame> paintChart(QPainter& painter, const Chart& chart, QSizeF size, const ChartTheme& theme,
                                  Setting setting);

} // namespace ulpscope::ui
