#pragma once

#include "ui/state/explorer.h"

#include <QMainWindow>

namespace ulpscope::ui {

class FileMenu;
class SaveQuestions;
class SetupPane;
class UnfinishedBar;
class Workspace;

/// Lays out the panes, and owns the menus.
class MainWindow : public QMainWindow {
    Q_OBJECT

public:
    /// Opens the runs together; without any, the last run, or else it measures the quick suite.
    explicit MainWindow(const std::vector<std::string>& runPaths = {});
    ~MainWindow() override;

    /// Takes up the layout and the choices of last time, and keeps them from now on. Until then the window is plain,
    /// and on its results; a first start is on the start page.
    void keepState();
    /// Turns to what changed between the two runs that it was made with, once they are open.
    void showChangesOnceOpen();

    Session& session() { return m_session; }
    Explorer& explorer() { return m_explorer; }

private:
    bool focusNextPrevChild(bool next) override;
    void closeEvent(QCloseEvent* event) override;
    void dragEnterEvent(QDragEnterEvent* event) override;
    void dropEvent(QDropEvent* event) override;

    void addPanes();
    void addRunMenu();
    void addViewMenu();
    void addThemeMenu(QMenu& view);
    void addHelpMenu();
    /// Asks first if that would lose a run.
    void measure(const Plan& plan);
    void showDevice(const Device& device);
    void showFailure(const QString& message);

    Session m_session;
    Explorer m_explorer;
    SetupPane* m_setup;
    Workspace* m_workspace;
    UnfinishedBar* m_unfinished;
    FileMenu* m_files;
    SaveQuestions* m_saveQuestions;
    QAction* m_showsSetup = nullptr;
    QTimer m_storeTimer;
};

} // namespace ulpscope::ui
