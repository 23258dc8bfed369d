#pragma once

#include "ui/state/explorer.h"

#include <QWidget>

class QLabel;
class QPushButton;

namespace ulpscope::ui {

class LinkList;
class StillChart;

/// The examples by the question that each answers, the recent runs, and this machine's run at a glance.
class StartPage : public QWidget {
    Q_OBJECT

public:
    StartPage(Session& session, Explorer& explorer);

Q_SIGNALS:
    void quickSuiteRequested();
    void resultsRequested();
    void formulaRequested();

private:
    void showEvent(QShowEvent* event) override;

    QWidget* runPane();
    void listRecent();
    void showRun();
    void showChart();

    Session& m_session;
    Explorer& m_explorer;
    LinkList* m_recent;
    QLabel* m_runName;
    QLabel* m_finding;
    StillChart* m_chart;
    QPushButton* m_results;
    QPushButton* m_measure;
};

} // namespace ulpscope::ui
