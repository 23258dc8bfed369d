#pragma once

#include "core/results/report/text_table.h"
#include "core/results/summary/findings.h"
#include "ui/export/report.h"

/// The parts of a report. Each adds nothing if the run has nothing for it.
namespace ulpscope::ui {

void addMatrix(Document& page, const Run& run, const ReportChoices& choices);

/// A chart and its worst inputs for each of the main findings, and then for the probes of most concern.
void addCharts(Document& page, const std::shared_ptr<const Run>& run, const std::vector<Finding>& findings,
               const ReportChoices& choices, const std::stop_token& stop);

void addChanges(Document& page, const RunDiff& diff, const ReportChoices& choices, const std::stop_token& stop);

/// With its title and caption. Markdown gets only those.
void addFigure(Document& page, Chart chart, const ReportChoices& choices);

/// The first row holds the headings.
void addTable(Document& page, const TextRows& rows, Document::Face face = Document::Face::Number);

} // namespace ulpscope::ui
