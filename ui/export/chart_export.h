#pragma once

#include "core/results/chart/chart.h"
#include "core/results/document/document.h"
#include "ui/plot/chart_painter.h"

#include <QByteArray>
#include <QImage>
#include <QSize>

namespace ulpscope::ui {

enum class ExportFormat : std::uint8_t { Png, Svg, Pdf, Csv };

constexpr auto enumNames(ExportFormat)
{
    return std::array{"png", "svg", "pdf", "csv"};
}

/// By the file's ending. Throws InputError.
ExportFormat exportFormatOf(const QString& path);

/// In pixels of an SVG; a PNG has one and a half times as many each way.
inline constexpr QSize usualChartSize(ChartChoices().width, ChartChoices().height);
/// Reads WIDTHxHEIGHT. Throws InputError, also for a size too small to hold a chart's words.
QSize chartSizeFrom(const QString& text);

/// The same choices, at the size of an exported chart.
ChartChoices atExportSize(const ChartChoices& choices, QSize size);

/// Does the drawing, which needs the GUI thread, and returns the rest of the work, which does not.
std::function<QByteArray()> prepareExport(const std::shared_ptr<const Chart>& chart, ExportFormat format, QSize size);

QImage imageOf(const Chart& chart, QSize size, Setting setting);
QSize sizeOf(const Document::Figure& figure);
QByteArray svgOf(const Chart& chart, QSize size, Setting setting);

/// Replaces a file only once all of the new one is written, and never a saved run. Throws InputError.
void writeFile(const QString& path, const QByteArray& bytes);

} // namespace ulpscope::ui
