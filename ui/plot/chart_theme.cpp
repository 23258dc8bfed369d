#include "ui/plot/chart_theme.h"

#include "ui/widgets/look.h"

#include <QApplication>
#include <QPainter>
#include <QPalette>

namespace ulpscope::ui {

ChartTheme ChartTheme::onScreen(const QPalette& palette, const QFont& font)
{
    return {palette.base().color(), palette.text().color(), font};
}

ChartTheme ChartTheme::onPaper()
{
    QFont font = QApplication::font();
    font.setPixelSize(14);
    // Words are measured for the screen, and must take the same room in a PDF or an SVG.
    font.setHintingPreference(QFont::PreferNoHinting);
    return {Qt::white, Qt::black, font};
}

QColor ChartTheme::quietInk() const
{
    return blend(ground, ink, 0.68);
}

QColor ChartTheme::grid() const
{
    return blend(ground, ink, 0.09);
}

QPen ChartTheme::penOf(const Series& series) const
{
    using namespace colours;
    // Of the two blues, the first curve takes the one that stands out from the ground.
    const std::array cycle{sideColour(0, ground),      sideColour(1, ground), green, purple, vermilion,
                           isDark(ground) ? blue : sky};
    static constexpr std::array dashes{Qt::DashLine, Qt::DashDotLine, Qt::DashDotDotLine};
    switch (series.role) {
    case Series::Role::Cells:
        return {blend(cycle[series.colour % cycle.size()], ink, series.colour < cycle.size() ? 0 : 0.45), 1};
    case Series::Role::Distance: return {blend(purple, ink, 0.3), 1};
    case Series::Role::MeanDistance: return {ink, 1};
    case Series::Role::Ieee: return {blend(ground, ink, 0.36), 1};
    case Series::Role::Limit: return {ink, 1, dashes[series.colour % dashes.size()]};
    default: return {quietInk(), 1, Qt::DotLine};
    }
}

QColor ChartTheme::shade(double position)
{
    static constexpr std::array stops{QColor(0xfd, 0xf6, 0xd8), QColor(0xfb, 0xc8, 0x6a), QColor(0xe8, 0x6f, 0x4a),
                                      QColor(0x9c, 0x2a, 0x6e), QColor(0x2b, 0x11, 0x54)};
    constexpr std::size_t spans = stops.size() - 1;
    const std::size_t span = partAt(position, spans);
    return blend(stops[span], stops[span + 1], position * spans - static_cast<double>(span));
}

QColor ChartTheme::shading()
{
    QColor tint = colours::green;
    tint.setAlpha(40);
    return tint;
}

void ChartTheme::paintMark(QPainter& painter, Anomaly anomaly, QPointF centre, const QColor& colour) const
{
    constexpr double r = 3.2;
    const QRectF box(-r, -r, 2 * r, 2 * r);
    painter.save();
    painter.translate(centre);
    painter.setPen(QPen(colour, 1.4));
    painter.setBrush(anomaly == Anomaly::Infinite || anomaly == Anomaly::OverLimit ? colour : ground);
    switch (anomaly) {
    case Anomaly::Flushed: painter.drawPolygon(QPolygonF({{-r, -r}, {r, -r}, {0, r}})); break;
    case Anomaly::Infinite: painter.drawPolygon(QPolygonF({{-r, r}, {r, r}, {0, -r}})); break;
    case Anomaly::OverLimit: painter.drawPolygon(QPolygonF({{-r, 0}, {0, r}, {r, 0}, {0, -r}})); break;
    case Anomaly::Nan: painter.drawLines({QLineF(-r, -r, r, r), QLineF(-r, r, r, -r)}); break;
    case Anomaly::Unwritten: painter.drawRect(box); break;
    default: painter.drawEllipse(box);
    }
    painter.restore();
}

} // namespace ulpscope::ui
