#pragma once

#include "ui/changes/change_model.h"
#include "ui/state/explorer.h"

#include <QWidget>

class QComboBox;
class QPushButton;
class QTableView;

namespace ulpscope::ui {

class DocumentView;
class TaskBar;

/// What changed from one run to another, cell by cell and down to single results.
class ChangesPage : public QWidget {
    Q_OBJECT

public:
    ChangesPage(Session& session, Explorer& explorer);

    /// Chooses the two files. They are compared once the page is on show.
    void prepare(const QString& oldPath, const QString& newPath);
    /// Null if nothing has been compared.
    const std::shared_ptr<const RunDiff>& diff() const { return m_changes.diff(); }
    const RunPart& newRun() const { return m_newRun; }

Q_SIGNALS:
    void diffChanged();

private:
    void showEvent(QShowEvent* event) override;

    QWidget* pairingRow();
    QWidget* changePanes();
    void listRuns();
    void takeChoice(QComboBox& chooser);
    void compare(const DevicePairs& pairs = {});
    void offerPairs(const std::vector<RunPart>& parts);
    void showSummary();
    void showChange();
    /// With inputs, the list under the chart starts at them.
    void chart(const Row& inputs);

    Session& m_session;
    Explorer& m_explorer;
    ChangeModel m_changes;
    RunPart m_newRun;
    QComboBox* m_old;
    QComboBox* m_new;
    QPushButton* m_compare;
    QComboBox* m_oldDevice;
    QComboBox* m_newDevice;
    QWidget* m_pairing;
    TaskBar* m_task;
    DocumentView* m_summary;
    QTableView* m_table;
    DocumentView* m_details;
    QPushButton* m_chart;
    QWidget* m_panes;
    bool m_isDue = false;
};

} // namespace ulpscope::ui
