#pragma once

#include "core/results/report/report.h"

#include <QString>

class QWidget;

namespace ulpscope::ui {

// Both show a preview, remember their choices, and return at once.

/// Saves the chart as PNG, SVG, PDF or CSV, or copies it, at a chosen size.
void askToExportChart(QWidget& parent, std::shared_ptr<const ChartData> data, const ChartChoices& choices,
                      const QString& name);

/// Writes a report with a choice of contents.
void askForReport(QWidget& parent, ReportSubject subject);

} // namespace ulpscope::ui
