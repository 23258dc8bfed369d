#pragma once

#include "ui/state/explorer.h"

#include <QMainWindow>

namespace ulpscope::ui {

class SetupPane;
class Workspace;

/// Lays out the panes, and owns the menus and the files that they read and write.
class MainWindow : public QMainWindow {
    Q_OBJECT

public:
    /// Opens `runPath`; without one, the last run, or else it measures the quick suite.
    explicit MainWindow(const QString& runPath = {});
    ~MainWindow() override;

    Session& session() { return m_session; }
    Explorer& explorer() { return m_explorer; }

private:
    void addPanes();
    void addFileMenu();
    void addOtherMenus();
    QMenu* exampleMenu();
    /// Asks first if that would lose a run.
    void measure(const Plan& plan);
    void saveRunThen(const std::function<void()>& then);
    QString suggestedName() const;
    void exportChart(const QString& path);
    void write(const QString& path, std::function<QByteArray()> contents);
    void showDevice(const Device& device);
    void showFailure(const QString& message);

    Session m_session;
    Explorer m_explorer;
    SetupPane* m_setup;
    Workspace* m_workspace;
    bool m_asksBeforeReplacing = true;
    LatestJob m_exporting;
};

} // namespace ulpscope::ui
