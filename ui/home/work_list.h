#pragma once

#include "ui/state/saved_work.h"
#include "ui/widgets/latest_job.h"

#include <QWidget>

class QLabel;
class QToolButton;
class QTreeWidget;

namespace ulpscope::ui {

/// All saved work, the newest first. Deleting can be undone until the next start.
class WorkList : public QWidget {
    Q_OBJECT

public:
    WorkList();

    void refresh();
    bool isBusy() const { return m_reading.isBusy(); }

Q_SIGNALS:
    void chosen(const QString& id);
    /// Its tab must be closed before this returns.
    void deleting(const QString& id);

private:
    void showEvent(QShowEvent* event) override;
    void deleteCurrent();
    void setDeleted(const QString& id, bool isDeleted);

    QTreeWidget* m_list;
    QLabel* m_empty;
    QToolButton* m_undo;
    QStringList m_deleted;
    LatestJob m_reading;
};

} // namespace ulpscope::ui
