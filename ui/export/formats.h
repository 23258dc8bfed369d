#pragma once

#include "ui/export/report.h"

/// Each takes a document that starts with its title.
namespace ulpscope::ui {

QByteArray pdfOf(const Document& report, Paper paper);
/// One file that loads nothing and runs nothing.
QByteArray webPageOf(const Document& report);
/// With GitHub's and GitLab's tables.
QByteArray markdownOf(const Document& report);

inline const std::string& titleOf(const Document& report)
{
    return std::get<Document::Heading>(report.blocks().front()).text;
}

} // namespace ulpscope::ui
