#pragma once

#include "core/results/report/report.h"

#include <QString>

class QWidget;

namespace ulpscope::ui {

class DocumentView;

/// Has a view draw its documents' charts, at its own width.
void showFiguresIn(DocumentView& view);

/// Called on another thread.
using ChartMaker = std::function<Chart(const ChartChoices& choices, const std::stop_token& stop)>;

// Both show a preview, remember their choices, and return at once.

/// Saves the chart as PNG, SVG, PDF or CSV, or copies it, at a chosen size.
void askToExportChart(QWidget& parent, ChartMaker make, const ChartChoices& choices, const QString& name);

/// Writes a report with a choice of contents.
void askForReport(QWidget& parent, ReportSubject subject);

} // namespace ulpscope::ui
