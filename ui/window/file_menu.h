#pragma once

#include "ui/state/explorer.h"

#include <QMenu>

namespace ulpscope::ui {

class Workspace;

/// Opens, saves and exports.
class FileMenu : public QMenu {
    Q_OBJECT

public:
    FileMenu(Session& session, Explorer& explorer, Workspace& workspace, QWidget& window);

    /// Asks where, and calls `then` only once the run is safely written.
    void saveRunThen(const std::function<void()>& then);

private:
    void addOpening();
    void addWriting();
    void addDeleting();
    void listRecent(QMenu& menu);
    QString suggestedName() const;
    void exportChart(const QString& path);
    void write(const QString& path, std::function<QByteArray()> contents);

    Session& m_session;
    Explorer& m_explorer;
    Workspace& m_workspace;
    QWidget& m_window;
    LatestJob m_exporting;
};

} // namespace ulpscope::ui
