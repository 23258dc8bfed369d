#pragma once

#include "core/results/document/document.h"
#include "ui/state/comparison.h"

#include <QWidget>

class QBoxLayout;
class QButtonGroup;
class QLabel;
class QStackedWidget;
class QTabBar;
class QToolButton;

namespace ulpscope::ui {

class ChartView;
class DocumentView;
class InputTable;

/// One function: its name and inputs, the finding, the flags on A, the chart, and the inputs that differ.
class ChartPane : public QWidget {
    Q_OBJECT

public:
    explicit ChartPane(Comparison& comparison);

    ChartView& chart() const { return *m_chart; }
    InputTable& inputs() const { return *m_inputs; }
    void stepFlags(int step);
    /// Stands in place of the finding, until A, B or the function changes. `details` stand in place of a chart, or
    /// behind a link.
    void setConclusion(const QString& sentence, Document details = {});
    const Document& details() const { return m_details; }
    void askForInputs();

private:
    QBoxLayout* headerRow();
    void showFunction();
    void showFlags();
    void showChart();
    void showCount();
    void resizeEvent(QResizeEvent* event) override;
    void fitName();

    Comparison& m_comparison;
    Explorer& m_explorer;
    QLabel* m_name;
    QToolButton* m_range;
    QButtonGroup* m_views;
    QLabel* m_finding;
    QTabBar* m_flags;
    QWidget* m_flagRow;
    QStackedWidget* m_pages;
    ChartView* m_chart;
    DocumentView* m_message;
    QLabel* m_count;
    QToolButton* m_rank;
    QToolButton* m_showDetails;
    QToolButton* m_dropFix;
    QToolButton* m_resetZoom;
    InputTable* m_inputs;
    QString m_conclusion;
    Document m_details;
    std::vector<Comparison::FlagGroup> m_flagGroups;
};

} // namespace ulpscope::ui
