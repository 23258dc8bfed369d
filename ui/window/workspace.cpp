#include "ui/window/workspace.h"

#include "core/results/inspection/questions.h"
#include "core/results/inspection/selections.h"
#include "ui/answers/advise_page.h"
#include "ui/answers/drift_page.h"
#include "ui/answers/explain_page.h"
#include "ui/changes/changes_page.h"
#include "ui/chart/chart_pane.h"
#include "ui/export/report.h"
#include "ui/images/image_page.h"
#include "ui/inputs/input_pane.h"
#include "ui/matrix/matrix_pane.h"
#include "ui/matrix/matrix_view.h"
#include "ui/setup/setup_pane.h"
#include "ui/start/start_page.h"
#include "ui/state/examples.h"
#include "ui/widgets/look.h"
#include "ui/widgets/remembered.h"
#include "ui/window/headline.h"
#include "ui/window/result_panes.h"

#include <QBoxLayout>
#include <QTabBar>
#include <QToolButton>

namespace ulpscope::ui {
namespace {

enum Tab : std::uint8_t { StartTab, ResultsTab, FormulaTab, ExplainTab, AdviseTab, DriftTab, ImagesTab, ChangesTab };

/// The run's own formula on CUDA, against OpenCL.
std::optional<Selection> apiComparison(const Run& run)
{
    const Plan& plan = run.plan;
    const auto probe = std::ranges::find(plan.probes, "", &Probe::suite);
    const auto cuda = std::ranges::find(plan.devices, Api::Cuda, &Device::api);
    if (probe == plan.probes.end() || cuda == plan.devices.end()) {
        return std::nullopt;
    }
    return counterpartSelection(run, {ProbeId(probe - plan.probes.begin()), plan.widths.front(), cuda->id, {}});
}

} // namespace

Workspace::Workspace(Session& session, Explorer& explorer, SetupPane& setup)
    : m_session(session),
      m_explorer(explorer),
      m_formulas(new FormulaPage(session, setup)),
      m_explain(new ExplainPage(session, setup)),
      m_advise(new AdvisePage(session, explorer, setup, *m_formulas)),
      m_drift(new DriftPage(session, setup)),
      m_images(new ImagePage(session)),
      m_changes(new ChangesPage(session, explorer))
{
    setObjectName("workspace");
    setDocumentMode(true);
    tabBar()->setAccessibleName(tr("Pages"));
    auto* corner = new QWidget;
    corner->setLayout(sideBySide({}));
    corner->setContentsMargins(0, 0, 0, 4);
    setCornerWidget(corner);
    auto* start = new StartPage(session, explorer);
    addPage(start, "start", tr("&Start"), Qt::ALT | Qt::Key_Home);
    addPage(m_results = resultsPage(setup), "results", tr("&Results"), Qt::CTRL | Qt::Key_1);
    addPage(m_formulas, "formula", tr("&Your formula"), Qt::CTRL | Qt::Key_2);
    addPage(m_explain, "explain", tr("&Explain"), Qt::CTRL | Qt::Key_3);
    addPage(m_advise, "advise", tr("&Advise"), Qt::CTRL | Qt::Key_4);
    addPage(m_drift, "drift", tr("&Drift"), Qt::CTRL | Qt::Key_5);
    addPage(m_images, "images", tr("&Images"), Qt::CTRL | Qt::Key_6);
    addPage(m_changes, "changes", tr("&Changes"), Qt::CTRL | Qt::Key_7);
    addActions(m_results->actions());
    labelTabs();
    setCurrentWidget(m_results);
    remember(
        *this, "page", [this] { return currentWidget()->objectName(); },
        [this](const QVariant& key) {
            for (int tab = 0; tab < count(); ++tab) {
                if (isTabVisible(tab) && widget(tab)->objectName() == key.toString()) {
                    showPage(widget(tab));
                }
            }
        });

    connect(&session, &Session::runReplaced, this, &Workspace::followRun);
    connect(&session, &Session::wentBack, this, [this] { showPage(m_pageBeforeVisit); });
    connect(&session, &Session::runAmended, this, &Workspace::labelTabs);
    connect(&session, &Session::runOpened, this, &Workspace::showStory);
    connect(this, &QTabWidget::currentChanged, this, &Workspace::viewChanged);
    connect(m_drift, &DriftPage::driftChanged, this, &Workspace::viewChanged);
    connect(m_changes, &ChangesPage::diffChanged, this, &Workspace::viewChanged);
    connect(start, &StartPage::quickSuiteRequested, this, [this] { Q_EMIT measureRequested(m_session.quickSuite()); });
    connect(start, &StartPage::resultsRequested, this, [this] { showPage(m_results); });
    connect(start, &StartPage::formulaRequested, this, [this] { showPage(m_formulas); });
    connectFormulas();
}

void Workspace::connectFormulas()
{
    connect(m_formulas, &FormulaPage::measureRequested, this, &Workspace::measureRequested);
    connect(m_formulas, &FormulaPage::explainRequested, this, [this] {
        m_explain->prepare(m_formulas->current());
        showPage(m_explain);
    });
    connect(m_formulas, &FormulaPage::adviseRequested, this, [this] {
        m_advise->prepare();
        showPage(m_advise);
    });
    connect(m_formulas, &FormulaPage::driftRequested, this, [this] {
        m_drift->prepare(m_formulas->current());
        showPage(m_drift);
    });
    const auto edit = [this](const OwnFormula& own) {
        showPage(m_formulas);
        m_formulas->edit(own);
    };
    connect(m_explain, &AnswerPage::editRequested, this, edit);
    connect(m_advise, &AnswerPage::editRequested, this, edit);
}

QWidget* Workspace::resultsPage(const SetupPane& setup)
{
    auto* panes = new ResultPanes(m_session, m_explorer);
    MatrixPane* matrix = &panes->matrix();
    ChartPane* chart = &panes->chart();
    InputPane* inputs = &panes->inputs();

    auto* page = new QWidget;
    auto* column = new QVBoxLayout(page);
    column->setContentsMargins({});
    column->setSpacing(4);
    column->addWidget(new Headline(m_session, m_explorer));
    column->addWidget(panes, 1);
    page->setFocusProxy(matrix->findChild<MatrixView*>());
    page->addAction(tr("&Find a probe"), QKeySequence::Find, this, [this, matrix, chart] {
        setCurrentWidget(m_results);
        chart->enlargeAction()->setChecked(false);
        matrix->focusSearch();
    });
    page->addAction(tr("&Jump to a value"), Qt::CTRL | Qt::Key_J, this, [this, inputs, chart] {
        setCurrentWidget(m_results);
        chart->enlargeAction()->setChecked(false);
        inputs->focusJump();
    });
    page->addAction(chart->enlargeAction());

    connect(matrix, &MatrixPane::deviceClicked, this, &Workspace::deviceClicked);
    connect(chart, &ChartPane::closerLookRequested, this, [this, &setup](Effort effort, bool overWholeType) {
        m_explorer.lookCloser(effort, setup.searchTime(), overWholeType);
    });
    connect(inputs, &InputPane::explainRequested, this, [this](const InputRow& row) {
        m_explain->explain(
            questionAbout(*m_explorer.drilledStudy(), *m_explorer.drillDown(), row, m_session.installedDevices()));
        showPage(m_explain);
    });
    return page;
}

void Workspace::addPage(QWidget* page, const QString& key, const QString& name, QKeyCombination shortcut)
{
    page->setContentsMargins(0, 4, 0, 0);
    page->setObjectName(key + "-page");
    const QAction* action = addAction(name, shortcut, this, [this, page] { showPage(page); });
    const int tab = addTab(page, action->iconText());
    tabBar()->setTabData(tab, action->iconText());
    setTabToolTip(tab, action->shortcut().toString(QKeySequence::NativeText));
}

void Workspace::addCornerButton(QAction& action)
{
    auto* button = new QToolButton;
    button->setObjectName(action.objectName() + "Button");
    button->setDefaultAction(&action);
    cornerWidget()->layout()->addWidget(button);
}

void Workspace::showStart()
{
    showPage(widget(StartTab));
}

void Workspace::showChanges()
{
    showPage(m_changes);
}

void Workspace::followRun()
{
    labelTabs();
    if (m_session.canGoBack()) {
        m_pageBeforeVisit = m_session.isRunUnasked() ? m_results : currentWidget();
    }
    // A run that nobody asked for must not pull the page from under the user.
    if (!m_session.isRunUnasked() || m_session.canGoBack()) {
        showPage(m_results);
    }
}

void Workspace::showPage(QWidget* page)
{
    setCurrentWidget(page);
    page->setFocus();
}

void Workspace::labelTabs()
{
    const Run& run = *m_session.run();
    for (const auto& [tab, answers] : {std::pair{ExplainTab, run.explanations.size()},
                                       {AdviseTab, run.advice.size()},
                                       {DriftTab, run.drifts.size()}}) {
        setTabText(tab, tabBar()->tabData(tab).toString() + (answers == 0 ? QString() : QString(" (%1)").arg(answers)));
    }
    setTabVisible(ImagesTab, ImagePage::hasImages(run.plan));
    actions().at(ImagesTab)->setVisible(isTabVisible(ImagesTab));
}

void Workspace::showStory()
{
    const Run& run = *m_session.run();
    if (const QStringList& files = m_session.runFiles(); files.size() == 2) {
        m_changes->prepare(files[0], files[1]);
    }
    if (run.plan.only) {
        return; // They were opened together to be seen side by side.
    }
    const auto example =
        std::ranges::find_if(examples, [&](const Example& each) { return m_session.runName() == each.file; });
    if (const auto selection = example != examples.end() && example->comparesApis ? apiComparison(run) : std::nullopt) {
        m_explorer.select(*selection);
    } else {
        showPage(widget(!run.explanations.empty() ? ExplainTab
                        : !run.advice.empty()     ? AdviseTab
                        : !run.drifts.empty()     ? DriftTab
                                                  : ResultsTab));
    }
}

ReportSubject Workspace::reportSubject() const
{
    if (currentWidget() == m_changes && m_changes->diff()) {
        return {m_changes->newRun().name, m_changes->newRun().run, m_changes->diff()};
    }
    return {QString(m_session.runName()).remove(".ulprun").toStdString(), m_session.run()};
}

std::shared_ptr<const Drift> Workspace::driftOnShow() const
{
    return currentWidget() == m_drift ? m_drift->drift() : nullptr;
}

} // namespace ulpscope::ui
