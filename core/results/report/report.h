#pragma once

#include "core/results/chart/chart.h"
#include "core/results/compare/run_diff.h"
#include "core/results/document/document.h"

namespace ulpscope {

enum class ReportFormat : std::uint8_t { Pdf, Html, Markdown };
enum class ReportSection : std::uint8_t { Findings, Charts, Problems, Answers, Matrix, Devices, Method };

constexpr auto enumNames(ReportFormat)
{
    return std::array{"pdf", "html", "md"};
}

constexpr auto enumNames(ReportSection)
{
    return std::array{"Findings",
                      "Where the errors lie",
                      "Results with problems",
                      "Explanations and advice",
                      "Largest errors",
                      "Devices",
                      "Method"};
}

struct ReportSubject {
    std::string name;
    std::shared_ptr<const Run> run;
    std::shared_ptr<const RunDiff> changes; ///< From an older run to this one; may be null.
    /// The chart that the window shows, with which the report then opens.
    std::shared_ptr<const Chart> shown;
    ChartChoices shownAs;
};

struct ReportChoices {
    ReportFormat format = ReportFormat::Pdf;
    /// A chart is drawn at this size and then fitted to the page, so a smaller one has larger words.
    ChartChoices charts{.width = 960, .height = 400};
    std::set<ReportSection> leftOut;
};

/// It starts with its title. Throws Cancelled, and InputError for a damaged run.
Document reportOf(const ReportSubject& subject, const ReportChoices& choices, const std::stop_token& stop = {});

} // namespace ulpscope
