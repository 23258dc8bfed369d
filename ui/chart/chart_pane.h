#pragma once

#include "ui/state/explorer.h"

#include <QWidget>

class QAction;
class QComboBox;
class QLabel;
class QPlainTextEdit;
class QPushButton;
class QStackedWidget;
class QToolButton;

namespace ulpscope::ui {

class ChartView;

/// The chart with its controls, or the reason why there is none.
class ChartPane : public QWidget {
    Q_OBJECT

public:
    ChartPane(Session& session, Explorer& explorer);

    /// Ticked while the chart is to have the page to itself.
    QAction* enlargeAction() const { return m_enlarge; }

Q_SIGNALS:
    void closerLookRequested(ulpscope::Effort effort, bool overWholeType);

private:
    void addChoosers();
    void addButtons();
    void showChart();
    void updateButtons();

    Session& m_session;
    Explorer& m_explorer;
    QComboBox* m_metric;
    QComboBox* m_form;
    QComboBox* m_input;
    QPushButton* m_compare;
    QToolButton* m_countExactly;
    QToolButton* m_everyFloat;
    QToolButton* m_search;
    QToolButton* m_resetZoom;
    QAction* m_enlarge;
    QLabel* m_hint;
    QStackedWidget* m_pages;
    ChartView* m_view;
    QPlainTextEdit* m_message;
};

} // namespace ulpscope::ui
