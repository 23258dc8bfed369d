#pragma once

#include "core/analysis/chart.h"

#include <QByteArray>

namespace ulpscope::ui {

enum class ExportFormat : std::uint8_t { Png, Svg, Csv };

constexpr auto enumNames(ExportFormat)
{
    return std::array{"png", "svg", "csv"};
}

/// By the file's ending. Throws InputError.
ExportFormat exportFormatOf(const QString& path);

/// The same choices, at the size of an exported chart.
ChartChoices atExportSize(const ChartChoices& choices);

/// Does the drawing, which needs the GUI thread, and returns the rest of the work, which does not.
std::function<QByteArray()> prepareExport(const std::shared_ptr<const Chart>& chart, ExportFormat format);

/// Replaces a file only once all of the new one is written. Throws InputError.
void writeFile(const QString& path, const QByteArray& bytes);

} // namespace ulpscope::ui
