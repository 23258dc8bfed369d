#include "ui/plot/plot.h"

#include "ui/widgets/look.h"
#include "ui/widgets/text.h"

#include <QCategoryAxis>
#include <QChart>
#include <QGraphicsLayout>
#include <QGraphicsScene>
#include <QLegend>
#include <QLineSeries>
#include <QPainter>

#include <ranges>

namespace ulpscope::ui {
namespace {

constexpr double markLaneHeight = 8;
constexpr std::size_t markLanes = 2;

QCategoryAxis* axisOf(const Ruler& ruler, double low, double high, const ChartTheme& theme)
{
    auto* axis = new QCategoryAxis;
    axis->setLabelsPosition(QCategoryAxis::AxisLabelsPositionOnValue);
    axis->setStartValue(-1);
    for (const Tick& tick : ruler.ticks) {
        axis->append(escaped(tick.label), tick.position);
    }
    axis->setRange(low, high);
    axis->setTruncateLabels(false);
    axis->setLabelsFont(theme.font);
    axis->setLabelsColor(theme.quietInk());
    axis->setGridLineColor(theme.grid());
    axis->setLinePenColor(blend(theme.ground, theme.ink, 0.3));
    return axis;
}

std::vector<QList<QPointF>> unbrokenPieces(const Series& series)
{
    std::vector<QList<QPointF>> pieces;
    for (const Point& point : series.points) {
        QList<QPointF>& piece = pieces.empty() || point.followsGap ? pieces.emplace_back() : pieces.back();
        // Dashes start afresh at every point, so a level stretch must be one line.
        const bool staysLevel =
            piece.size() > 1 && piece.back().y() == point.y && piece[piece.size() - 2].y() == point.y;
        if (staysLevel && !series.showsSamples()) {
            piece.removeLast();
        }
        piece.emplaceBack(point.x, point.y);
    }
    return pieces;
}

bool isSparse(const Series& series, const Panel& panel, double width)
{
    constexpr double dotSpacing = 5;
    return panel.across && series.showsSamples() && dotSpacing * static_cast<double>(series.points.size()) < width;
}

void addLine(QChart& chart, const QList<QPointF>& points, const QPen& pen)
{
    auto* line = new QLineSeries;
    line->setPen(pen);
    chart.addSeries(line);
    for (QAbstractAxis* axis : chart.axes()) {
        line->attachAxis(axis);
    }
    line->replace(points);
}

void addLines(QChart& chart, const Panel& panel, const ChartTheme& theme)
{
    std::vector<const Series*> order;
    for (const Series& series : panel.series) {
        order.insert(series.role == Series::Role::Ieee ? order.begin() : order.end(), &series);
    }
    for (const Series* series : order) {
        QPen pen = theme.penOf(*series);
        if (isSparse(*series, panel, chart.size().width())) {
            pen.setColor(blend(theme.ground, pen.color(), 0.35)); // There is nothing between the dots.
        } else if (panel.showsValues) {
            // The first lies beneath and is widest, so that equal curves all show.
            pen.setWidthF(series->role == Series::Role::Ieee ? 4 : series == &panel.series.front() ? 2.8 : 1.5);
            pen.setJoinStyle(Qt::RoundJoin);
        } else if (!panel.across) {
            pen.setWidthF(1.6);
        }
        // The same goes for errors. A wide pen takes too long on so many points, so thin lines lie side by side.
        const bool isWidened = pen.widthF() == 1 && series->role == Series::Role::Cells && series->colour == 0 &&
                               std::ranges::count(panel.series, Series::Role::Cells, &Series::role) > 1;
        for (const QList<QPointF>& piece : unbrokenPieces(*series)) {
            for (const double shift : isWidened ? std::vector{-1.0, 1.0, 0.0} : std::vector{0.0}) {
                addLine(chart, QPolygonF(piece).translated(0, shift / chart.size().height()), pen);
            }
        }
    }
}

PlotFrame paintAxesAndLines(QPainter& painter, const Panel& panel, const QRectF& box, double headroom,
                            const ChartTheme& theme)
{
    const double padding = panel.up ? 0 : 5 / box.height();
    const double top = 1 + padding + headroom / std::max(box.height() - 2 * headroom, headroom + 1);
    QGraphicsScene scene;
    auto* chart = new QChart;
    scene.addItem(chart);
    chart->legend()->hide();
    chart->setBackgroundVisible(false);
    chart->setMargins({0, panel.up ? 8 : 3, panel.up ? 4 : 14, 0});
    chart->layout()->setContentsMargins(0, 0, 0, 0);
    chart->addAxis(axisOf(panel.horizontal, 0, 1, theme), Qt::AlignBottom);
    QCategoryAxis* vertical = axisOf(panel.vertical, -padding, top, theme);
    vertical->setReverse(panel.isImage);
    chart->addAxis(vertical, Qt::AlignLeft);
    chart->setGeometry({{}, box.size()});
    chart->layout()->activate();
    addLines(*chart, panel, theme);
    chart->layout()->activate();
    constexpr QMarginsF spill(0, 8, 40, 0);
    painter.setBrush(Qt::NoBrush); // Qt Charts would fill a dashed line with it.
    scene.render(&painter, box + spill, chart->geometry() + spill);

    const QRectF area = chart->plotArea().translated(box.topLeft());
    const double unit = area.height() / (top + padding);
    return {area.adjusted(0, (top - 1) * unit, 0, -padding * unit), area, panel.isImage};
}

void paintTitles(QPainter& painter, const Panel& panel, const QRectF& box, const PlotFrame& frame)
{
    const double line = painter.fontMetrics().height();
    painter.drawText(QRectF(frame.whole.left(), box.bottom() - line, frame.whole.width(), line), Qt::AlignCenter,
                     qt(panel.horizontal.title));
    painter.save();
    painter.translate(box.left(), frame.whole.center().y());
    painter.rotate(-90);
    painter.drawText(QRectF(-box.height(), 0, 2 * box.height(), line), Qt::AlignCenter, qt(panel.vertical.title));
    painter.restore();
}

void paintDotsAndMarks(QPainter& painter, const Panel& panel, const PlotFrame& frame, const ChartTheme& theme)
{
    for (const Series& series : panel.series | std::views::reverse) {
        const QColor colour = theme.penOf(series).color();
        // A threshold at or below the axis has no room for its name.
        if (series.role == Series::Role::Threshold && series.points.front().y > 0) {
            painter.setPen(colour);
            const double level = series.points.front().y;
            painter.drawText(QRectF(frame.pointAt(0, level), frame.pointAt(1, 0)), Qt::AlignRight | Qt::TextDontClip,
                             qt(series.name) + " ↑");
        }
        const bool isDotted = isSparse(series, panel, frame.data.width());
        painter.setPen(Qt::NoPen);
        painter.setBrush(colour);
        for (const QList<QPointF>& piece : unbrokenPieces(series)) {
            // Dots of later series are larger and lie beneath, so that equal ones all show.
            const double radius =
                panel.isScatter ? 5 : 2 + 0.9 * static_cast<double>(std::min<std::size_t>(series.colour, 2));
            for (const QPointF point : isDotted || piece.size() == 1 ? piece : QList<QPointF>()) {
                painter.drawEllipse(frame.pointAt(point.x(), point.y()), radius, radius);
            }
        }
        for (const Mark& mark : series.marks) {
            theme.paintMark(painter, mark.anomaly, frame.pointOf(mark, series), colour);
        }
    }
}

/// Over the curves, which are painted together with the axes; so it is faint.
void paintShading(QPainter& painter, const Shading& shading, const PlotFrame& frame)
{
    const QRectF band(QPointF(frame.pointAt(shading.from, 0).x(), frame.whole.top()),
                      QPointF(frame.pointAt(shading.to, 0).x(), frame.whole.bottom()));
    painter.fillRect(band, ChartTheme::shading());
}

void paintTiles(QPainter& painter, const Panel& panel, const PlotFrame& frame, const ChartTheme& theme)
{
    const auto columns = static_cast<int>(panel.tiles.columns);
    const auto rows = static_cast<int>(panel.tiles.rows);
    QImage image(columns, rows, QImage::Format_RGB32);
    std::map<std::pair<int, int>, std::pair<Anomaly, QPointF>> marks; // At most one in each square of a coarse grid.
    for (int index = 0; const Bucket& tile : panel.tiles.buckets) {
        const auto [row, column] = std::div(index++, columns);
        image.setPixelColor(column, panel.isImage ? row : rows - 1 - row,
                            !tile.worst             ? theme.grid()
                            : panel.colours.empty() ? ChartTheme::shade(panel.errors.positionOf(*tile.worst))
                                                    : QColor(panel.colours[index - 1]));
        if (tile.anomaly != Anomaly::None) {
            constexpr int spacing = 11;
            const QPointF centre = frame.pointAt((column + 0.5) / columns, (row + 0.5) / rows);
            auto& mark = marks[{qRound(centre.x() / spacing), qRound(centre.y() / spacing)}];
            mark = tile.anomaly > mark.first ? std::pair(tile.anomaly, centre) : mark;
        }
    }
    // Scaled here, since an SVG viewer would blur the tiles.
    painter.drawImage(frame.data, image.scaled((frame.data.size() * painter.device()->devicePixelRatioF()).toSize()));
    for (const auto& [square, mark] : marks) {
        theme.paintMark(painter, mark.first, mark.second, colours::blue);
    }
}

/// Beside a heat map. Below an image's map, which must be as wide as the pictures beside it.
void paintShadeKey(QPainter& painter, const Panel& panel, const PlotFrame& frame, const QRectF& box)
{
    constexpr int stops = 4;
    const double line = painter.fontMetrics().height();
    const QRectF bar = panel.isImage ? QRectF(frame.data.left(), box.bottom() - 2 * line + 3, frame.data.width(), 8)
                                     : QRectF(frame.data.right() + 8, frame.data.top(), 9, frame.data.height());
    QLinearGradient gradient(bar.bottomLeft(), panel.isImage ? bar.bottomRight() : bar.topLeft());
    for (int stop = 0; stop <= stops; ++stop) {
        gradient.setColorAt(1.0 * stop / stops, ChartTheme::shade(1.0 * stop / stops));
    }
    painter.fillRect(bar, gradient);
    for (const Tick& tick :
         panel.errors.ticks(static_cast<std::size_t>(panel.isImage ? bar.width() / (4 * line) : bar.height() / 24))) {
        const QString label = qt(tick.label);
        painter.drawText(
            panel.isImage
                ? QPointF(bar.left() + tick.position * (bar.width() - painter.fontMetrics().horizontalAdvance(label)),
                          bar.bottom() + line)
                : QPointF(bar.right() + 4, frame.pointAt(0, tick.position).y() + 4),
            label);
    }
}

} // namespace

QPointF PlotFrame::pointAt(double x, double y) const
{
    return {data.left() + x * data.width(), data.bottom() - (runsDown ? 1 - y : y) * data.height()};
}

QPointF PlotFrame::positionAt(QPointF point) const
{
    return {std::clamp((point.x() - data.left()) / data.width(), 0.0, 1.0),
            std::clamp((runsDown ? point.y() - data.top() : data.bottom() - point.y()) / data.height(), 0.0, 1.0)};
}

QPointF PlotFrame::pointOf(const Mark& mark, const Series& series) const
{
    return {pointAt(mark.x, 0).x(),
            whole.top() + markLaneHeight * (0.6 + static_cast<double>(series.colour % markLanes))};
}

PlotFrame paintPlot(QPainter& painter, const Panel& panel, QRectF box, bool leavesRoomForMarks, const ChartTheme& theme)
{
    const double line = painter.fontMetrics().height();
    const double keyWidth = panel.up && !panel.isImage ? painter.fontMetrics().horizontalAdvance("≤1e-10") + 8 : 0;
    if (panel.isImage) {
        // A very long or tall image is stretched, so that it can still be seen.
        constexpr double mostAspect = 3;
        const QSizeF margins(2.5 * line, 4.5 * line);
        const double aspect = std::clamp((static_cast<double>(panel.across->range().steps()) + 1) /
                                             (static_cast<double>(panel.up->range().steps()) + 1),
                                         1 / mostAspect, mostAspect);
        box.setSize(QSizeF(aspect, 1).scaled((box.size() - margins).expandedTo({1, 1}), Qt::KeepAspectRatio) + margins);
    }
    const PlotFrame frame = paintAxesAndLines(
        painter, panel, panel.isImage ? box.adjusted(0, 0, 0, -2 * line) : box.adjusted(line, 0, -keyWidth, 4 - line),
        leavesRoomForMarks ? markLanes * markLaneHeight : 0, theme);
    if (frame.data.isEmpty()) {
        return frame;
    }
    painter.setPen(theme.quietInk());
    if (!panel.isImage) {
        paintTitles(painter, panel, box, frame);
    }
    if (panel.up) {
        if (panel.colours.empty()) {
            paintShadeKey(painter, panel, frame, box);
        }
        paintTiles(painter, panel, frame, theme);
    } else {
        if (panel.shading) {
            paintShading(painter, *panel.shading, frame);
        }
        paintDotsAndMarks(painter, panel, frame, theme);
    }
    return frame;
}

} // namespace ulpscope::ui
