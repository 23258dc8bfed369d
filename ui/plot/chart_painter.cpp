#include "ui/plot/chart_painter.h"

#include "ui/widgets/look.h"
#include "ui/widgets/text.h"

#include <QPainter>

#include <set>

namespace ulpscope::ui {
namespace {

constexpr double swatchWidth = 20;

/// An entry of a panel's heading: its title, a series or a kind of mark.
struct LegendEntry {
    QString text;
    const Series* series = nullptr;
    Anomaly anomaly = Anomaly::None;
    bool isTitle = false;
    bool isShading = false;
    QRectF box;

    double indent() const { return series || isShading || anomaly != Anomaly::None ? swatchWidth : 0; }
};

std::set<Anomaly> anomaliesIn(const Panel& panel)
{
    std::set<Anomaly> anomalies;
    for (const Series& series : panel.series) {
        std::ranges::transform(series.marks, std::inserter(anomalies, anomalies.end()), &Mark::anomaly);
    }
    std::ranges::transform(panel.tiles.buckets, std::inserter(anomalies, anomalies.end()), &Bucket::anomaly);
    anomalies.erase(Anomaly::None);
    return anomalies;
}

/// Flows the entries into lines of that width. A long name wraps, since it must name every merged cell.
std::vector<LegendEntry> legendOf(const Panel& panel, double width, const ChartTheme& theme)
{
    std::vector<LegendEntry> entries;
    if (!panel.title.empty()) {
        entries.push_back({.text = qt(panel.title), .isTitle = true});
    }
    for (const Series& series : panel.series) {
        if (panel.up) {
            entries.push_back({qt(panel.errorTitle) + (panel.isImage ? "" : " (grey: none measured)")});
        } else if (series.role != Series::Role::Threshold) {
            // Beside a title there is room for a short name, and the cells' names may fill whole lines.
            const bool followsTitle = !panel.title.empty() && series.role == Series::Role::Ieee;
            entries.insert(followsTitle ? entries.begin() + 1 : entries.end(), {qt(series.name), &series});
        }
    }
    if (panel.shading) {
        entries.push_back({.text = qt(panel.shading->name), .isShading = true});
    }
    for (const Anomaly anomaly : anomaliesIn(panel)) {
        entries.push_back({.text = qt(nameOf(anomaly)), .anomaly = anomaly});
    }
    QPointF next;
    double bottom = 0;
    for (LegendEntry& entry : entries) {
        const QFontMetricsF metrics(entry.isTitle ? bold(theme.font) : theme.font);
        const QSizeF size =
            metrics.boundingRect({0, 0, width - entry.indent(), 0}, Qt::TextWordWrap, entry.text).size() +
            QSizeF(entry.indent() + 2, 0);
        if (next.x() > 0 && next.x() + size.width() > width) {
            next = {0, bottom};
        }
        entry.box = {next, size};
        bottom = std::max(bottom, entry.box.bottom());
        next.rx() = entry.box.right() + 10;
    }
    return entries;
}

void paintLegend(QPainter& painter, const std::vector<LegendEntry>& entries, QPointF origin, const ChartTheme& theme)
{
    for (const LegendEntry& entry : entries) {
        const QRectF box = entry.box.translated(origin);
        const QPointF swatch = box.topLeft() + QPointF(swatchWidth / 2 - 2, QFontMetricsF(theme.font).height() / 2);
        if (entry.series) {
            QPen pen = theme.penOf(*entry.series);
            pen.setWidthF(entry.series->showsSamples() ? 3 : 1);
            painter.setPen(pen);
            painter.drawLine(swatch - QPointF(7, 0), swatch + QPointF(7, 0));
        } else if (entry.isShading) {
            painter.fillRect(QRectF(swatch - QPointF(7, 5), QSizeF(14, 10)), ChartTheme::shading());
        } else if (entry.anomaly != Anomaly::None) {
            theme.paintMark(painter, entry.anomaly, swatch, theme.quietInk());
        }
        painter.setPen(theme.ink);
        painter.setFont(entry.isTitle ? bold(theme.font) : theme.font);
        painter.drawText(box.adjusted(entry.indent(), 0, 0, 0), Qt::TextWordWrap | Qt::TextDontClip, entry.text);
    }
    painter.setFont(theme.font);
}

/// Writes a paragraph at the top or the bottom of `room`, and takes its height from that.
void paintParagraph(QPainter& painter, QRectF& room, const QString& text, Qt::Alignment edge)
{
    QRectF used;
    painter.drawText(room, static_cast<int>(edge) | Qt::TextWordWrap, text, &used);
    const double height = text.isEmpty() ? 0 : used.height() + 3;
    room.adjust(0, edge == Qt::AlignTop ? height : 0, 0, edge == Qt::AlignTop ? 0 : -height);
}

} // namespace

std::vector<PlotFrame> paintChart(QPainter& painter, const Chart& chart, QSizeF size, const ChartTheme& theme,
                                  Setting setting)
{
    const double margin = setting == Setting::Alone ? 18 : 5;
    painter.setRenderHint(QPainter::Antialiasing);
    painter.fillRect(QRectF({}, size), theme.ground);
    QRectF room = QRectF({}, size).adjusted(margin + 3, margin, -margin - 3, -margin);

    painter.setPen(theme.ink);
    // A long formula would leave no room for the chart.
    const auto fitted = [&](const std::string& text) {
        return painter.fontMetrics().elidedText(qt(text), Qt::ElideMiddle, qRound(8 * room.width()));
    };
    painter.setFont(theme.font);
    if (setting == Setting::Alone) {
        painter.setFont(bold(enlarged(theme.font, 1.15)));
        paintParagraph(painter, room, fitted(chart.title), Qt::AlignTop);
        painter.setFont(enlarged(theme.font, 0.8));
        painter.setPen(theme.quietInk());
        paintParagraph(painter, room, qt(chart.footnote), Qt::AlignBottom);
        room.adjust(0, margin / 2, 0, -margin / 2);
        painter.setFont(theme.font);
    }

    const std::size_t rows = (chart.panels.size() + chart.columns - 1) / chart.columns;
    const QSizeF cell(room.width() / static_cast<double>(chart.columns), room.height() / static_cast<double>(rows));
    const double gutter = chart.columns > 1 ? 8 : 0;
    std::vector<std::vector<LegendEntry>> legends;
    double legendHeight = 0;
    bool hasMarks = false;
    for (const Panel& panel : chart.panels) {
        for (const LegendEntry& entry : legends.emplace_back(legendOf(panel, cell.width() - gutter, theme))) {
            legendHeight = std::max(legendHeight, entry.box.bottom());
            hasMarks = hasMarks || (entry.anomaly != Anomaly::None && !panel.up);
        }
    }
    std::vector<PlotFrame> frames;
    for (std::size_t index = 0; index < chart.panels.size(); ++index) {
        const auto [row, column] = std::div(static_cast<int>(index), static_cast<int>(chart.columns));
        const QRectF box(room.topLeft() + QPointF(column * cell.width(), row * cell.height()), cell);
        paintLegend(painter, legends[index], box.topLeft(), theme);
        const QRectF plot = box.adjusted(0, legendHeight, -gutter, 0);
        constexpr double smallestPlot = 50;
        frames.push_back(std::min(plot.width(), plot.height()) < smallestPlot
                             ? PlotFrame()
                             : paintPlot(painter, chart.panels[index], plot, hasMarks, theme));
    }
    return frames;
}

} // namespace ulpscope::ui
