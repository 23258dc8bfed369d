#include "ui/workspace.h"

#include "core/analysis/questions.h"
#include "core/analysis/selections.h"
#include "ui/answers/advise_page.h"
#include "ui/answers/drift_page.h"
#include "ui/answers/explain_page.h"
#include "ui/chart/chart_pane.h"
#include "ui/examples.h"
#include "ui/headline.h"
#include "ui/images/image_page.h"
#include "ui/inputs/input_pane.h"
#include "ui/matrix/matrix_pane.h"
#include "ui/setup/setup_pane.h"

#include <QBoxLayout>
#include <QSplitter>
#include <QTabBar>

namespace ulpscope::ui {
namespace {

enum Tab : std::uint8_t { ResultsTab, FormulaTab, ExplainTab, AdviseTab, DriftTab, ImagesTab };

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
      m_results(resultsPage(setup))
{
    setObjectName("workspace");
    setDocumentMode(true);
    addPage(m_results, tr("Results"));
    addPage(m_formulas, tr("Your formula"));
    addPage(m_explain, tr("Explain"));
    addPage(m_advise, tr("Advise"));
    addPage(m_drift, tr("Drift"));
    addPage(m_images, tr("Images"));
    labelTabs();

    connect(&session, &Session::runReplaced, this, [this] {
        labelTabs();
        setCurrentWidget(m_results);
    });
    connect(&session, &Session::runAmended, this, &Workspace::labelTabs);
    connect(&session, &Session::runOpened, this, &Workspace::showStory);
    connect(this, &QTabWidget::currentChanged, this, &Workspace::viewChanged);
    connect(m_drift, &DriftPage::driftChanged, this, &Workspace::viewChanged);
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
    auto* matrix = new MatrixPane(m_session, m_explorer);
    auto* chart = new ChartPane(m_session, m_explorer);
    auto* inputs = new InputPane(m_explorer);
    auto* panes = new QSplitter(Qt::Vertical);
    panes->addWidget(matrix);
    panes->addWidget(chart);
    panes->addWidget(inputs);
    panes->setSizes({2160, 2760, 1480});
    // A matrix of a row or two leaves its room to the others, until the user shares it out.
    const auto sharing = connect(&m_session, &Session::runReplaced, this, [panes, matrix] {
        const int height = panes->height();
        const int top = std::min(matrix->fullHeight(), height * 34 / 100);
        panes->setSizes({top, (height - top) * 65 / 100, (height - top) * 35 / 100});
    });
    connect(panes, &QSplitter::splitterMoved, this, [sharing] { disconnect(sharing); });

    auto* page = new QWidget;
    auto* column = new QVBoxLayout(page);
    column->setContentsMargins({});
    column->setSpacing(4);
    column->addWidget(new Headline(m_session, m_explorer));
    column->addWidget(panes, 1);

    connect(matrix, &MatrixPane::deviceClicked, this, &Workspace::deviceClicked);
    connect(chart, &ChartPane::closerLookRequested, this, [this, &setup](Effort effort, bool overWholeType) {
        m_explorer.lookCloser(effort, setup.searchTime(), overWholeType);
    });
    connect(inputs, &InputPane::explainRequested, this, [this](const InputRow& row) {
        m_explain->explain(
            questionAbout(*m_explorer.drilledStudy(), *m_explorer.drillDown(), row, m_session.installedDevices()));
        setCurrentWidget(m_explain);
    });
    return page;
}

void Workspace::addPage(QWidget* page, const QString& name)
{
    page->setContentsMargins(0, 4, 0, 0);
    const int tab = addTab(page, name);
    tabBar()->setTabData(tab, name);
    const QKeySequence key(Qt::CTRL | static_cast<Qt::Key>(Qt::Key_1 + tab));
    setTabToolTip(tab, key.toString(QKeySequence::NativeText));
    addAction(name, key, this, [this, page, tab] {
        if (isTabVisible(tab)) {
            showPage(page);
        }
    });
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
}

void Workspace::showStory()
{
    const Run& run = *m_session.run();
    const auto example =
        std::ranges::find_if(examples, [&](const Example& each) { return m_session.runName() == each.file; });
    if (const auto selection = example != examples.end() && example->comparesApis ? apiComparison(run) : std::nullopt) {
        m_explorer.select(*selection);
    } else {
        setCurrentIndex(!run.explanations.empty() ? ExplainTab
                        : !run.advice.empty()     ? AdviseTab
                        : !run.drifts.empty()     ? DriftTab
                                                  : ResultsTab);
    }
}

std::shared_ptr<const Drift> Workspace::driftOnShow() const
{
    return currentWidget() == m_drift ? m_drift->drift() : nullptr;
}

} // namespace ulpscope::ui
