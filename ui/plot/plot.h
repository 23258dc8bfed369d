#pragma once

#include "ui/plot/chart_theme.h"

namespace ulpscope::ui {

/// Where a panel's positions, from 0 to 1, lie on the paint device.
struct PlotFrame {
    QRectF data;
    QRectF whole; ///< With the strip above the data that holds the marks.

    bool runsDown = false; ///< Position 0 is at the top, as in an image.

    QPointF pointAt(double x, double y) const;
    /// The reverse, clamped to the frame.
    QPointF positionAt(QPointF point) const;
    QPointF pointOf(const Mark& mark, const Series& series) const;
};

/// Paints a panel's axes and data in `box`. This is the only code that uses Qt Charts, and it hands it nothing but
/// positions: its own axes cannot show zero on a log scale, or a span under 1e-12.
PlotFrame paintPlot(QPainter& painter, const Panel& panel, QRectF box, bool leavesRoomForMarks,
                    const ChartTheme& theme);

} // namespace ulpscope::ui
