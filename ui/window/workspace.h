#pragma once

#include "ui/state/explorer.h"

#include <QTabWidget>

namespace ulpscope::ui {

class AdvisePage;
class ChangesPage;
class DriftPage;
class ExplainPage;
class FormulaPage;
class ImagePage;
class SetupPane;
struct ReportSubject;

/// The pages beside the run's settings, and the ways that lead from one to another.
/// Its actions turn the pages.
class Workspace : public QTabWidget {
    Q_OBJECT

public:
    Workspace(Session& session, Explorer& explorer, SetupPane& setup);

    void showStart();
    void showChanges();
    void addCornerButton(QAction& action);
    /// The run on show; or on the page of changes, the new run and what changed.
    ReportSubject reportSubject() const;
    /// The drift, if its page is on show.
    std::shared_ptr<const Drift> driftOnShow() const;

Q_SIGNALS:
    void measureRequested(const ulpscope::Plan& plan);
    void deviceClicked(const ulpscope::Device& device);
    /// Another page, drift or list of changes.
    void viewChanged();

private:
    QWidget* resultsPage(const SetupPane& setup);
    /// `key` is how the page is remembered.
    void addPage(QWidget* page, const QString& key, const QString& name, QKeyCombination shortcut);
    void connectFormulas();
    void followRun();
    void showPage(QWidget* page);
    void labelTabs();
    /// Turns to the view that says most about a run that has just been opened.
    void showStory();

    Session& m_session;
    Explorer& m_explorer;
    FormulaPage* m_formulas;
    ExplainPage* m_explain;
    AdvisePage* m_advise;
    DriftPage* m_drift;
    ImagePage* m_images;
    ChangesPage* m_changes;
    QWidget* m_results = nullptr;
    QWidget* m_pageBeforeVisit = nullptr; ///< What going back returns to.
};

} // namespace ulpscope::ui
