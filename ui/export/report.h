#pragma once

#include "core/measuring/judging/assessment.h"
#include "core/results/compare/run_diff.h"
#include "ui/widgets/document.h"

namespace ulpscope::ui {

enum class ReportFormat : std::uint8_t { Pdf, Html, Markdown };
enum class Paper : std::uint8_t { A4, Letter };

constexpr auto enumNames(ReportFormat)
{
    return std::array{"pdf", "html", "md"};
}

constexpr auto enumNames(Paper)
{
    return std::array{"a4", "letter"};
}

struct ReportSubject {
    std::string name;
    std::shared_ptr<const Run> run;
    std::shared_ptr<const RunDiff> changes; ///< From an older run to this one; may be null.
};

struct ReportChoices {
    ReportFormat format = ReportFormat::Pdf;
    Paper paper = Paper::A4;
    /// A chart is drawn this large and then fitted to the page, so a smaller one has larger words.
    QSize chartSize{960, 400};
    std::optional<Metric> metric;
};

/// By the file's ending; nothing for a chart or a table.
std::optional<ReportFormat> reportFormatOf(const QString& path);

/// What a report says. It may run on any thread. Throws Cancelled, and InputError for a damaged run.
Document reportOf(const ReportSubject& subject, const ReportChoices& choices, const std::stop_token& stop = {});

/// The file's contents. It draws, and so needs the GUI thread.
QByteArray renderReport(const Document& report, const ReportChoices& choices);

} // namespace ulpscope::ui
