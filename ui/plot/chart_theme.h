#pragma once

#include "core/results/chart/chart.h"

#include <QFont>
#include <QPen>

class QPainter;
class QPalette;

namespace ulpscope::ui {

/// How the parts of a chart look.
struct ChartTheme {
    QColor ground;
    QColor ink;
    QFont font;

    static ChartTheme onScreen(const QPalette& palette, const QFont& font);
    static ChartTheme onPaper();

    QColor quietInk() const;
    QColor grid() const;
    QPen penOf(const Series& series) const;
    /// A heat map's colour, from 0 to 1. It darkens steadily, so it reads without colour too.
    static QColor shade(double position);
    /// Lets what lies beneath show through.
    static QColor shading();
    /// Each anomaly has a shape of its own.
    void paintMark(QPainter& painter, Anomaly anomaly, QPointF centre, const QColor& colour) const;
};

} // namespace ulpscope::ui
