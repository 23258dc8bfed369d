#pragma once

#include "core/results/report/report.h"

#include <QByteArray>
#include <QString>

namespace ulpscope::ui {

enum class Paper : std::uint8_t { A4, Letter };

constexpr auto enumNames(Paper)
{
    return std::array{"a4", "letter"};
}

/// By the file's ending; nothing for a chart or a table.
std::optional<ReportFormat> reportFormatOf(const QString& path);
/// The file's contents. It draws, and so needs the GUI thread.
QByteArray renderReport(const Document& report, ReportFormat format, Paper paper);

QByteArray pdfOf(const Document& report, Paper paper);

inline const std::string& titleOf(const Document& report)
{
    return std::get<Document::Heading>(report.blocks().front()).text;
}

} // namespace ulpscope::ui
