#include "ui/start/start_page.h"

#include "ui/chart/still_chart.h"
#include "ui/start/link_list.h"
#include "ui/state/examples.h"
#include "ui/state/places.h"
#include "ui/widgets/look.h"
#include "ui/widgets/terms.h"
#include "ui/widgets/text.h"
#include "ui/window/headline.h"

#include <QBoxLayout>
#include <QLabel>
#include <QPushButton>

namespace ulpscope::ui {
namespace {

QWidget* headed(QLabel* heading, QWidget* content)
{
    auto* pane = new QWidget;
    stack(*pane, sideBySide({heading}), content);
    return pane;
}

} // namespace

StartPage::StartPage(Session& session, Explorer& explorer)
    : m_session(session),
      m_explorer(explorer),
      m_recent(new LinkList("recentRuns", tr("Recent runs"))),
      m_runName(headingLabel({})),
      m_finding(plainLabel()),
      m_chart(new StillChart("startChart", tr("Chart of the run on show"))),
      m_results(namedButton("seeResults", tr("See all results"))),
      m_measure(namedButton("measureMachine", tr("Measure this machine"),
                            tr("Runs the quick suite on every device, under the standard option sets.")))
{
    QLabel* purpose = plainLabel(tr("Where do a CPU and a GPU disagree about floating point, and by how much?"));
    purpose->setFont(enlarged(font(), 1.4));
    purpose->setWordWrap(true);
    auto* questions = new LinkList("examples", tr("Examples"));
    for (const auto& [example, path] : installedExamples()) {
        questions->add(tr(example.question), tr(example.contents), path);
    }
    if (questions->count() == 0) {
        questions->add(tr("The examples are not installed."), {});
    }

    auto* files = new QVBoxLayout;
    files->setSpacing(10);
    files->addWidget(headed(headingLabel(tr("Examples, which need no device")), questions), 7);
    files->addWidget(headed(headingLabel(tr("Recent runs")), m_recent), 3);
    auto* columns = new QHBoxLayout;
    columns->setSpacing(12);
    columns->addWidget(headed(m_runName, runPane()), 11);
    columns->addLayout(files, 9);
    auto* layout = new QVBoxLayout(this);
    layout->setContentsMargins(8, 6, 2, 2);
    layout->setSpacing(10);
    layout->addWidget(purpose);
    layout->addLayout(columns, 1);
    setFocusProxy(questions);

    for (const LinkList* list : {questions, m_recent}) {
        connect(list, &LinkList::chosen, &session, &Session::open);
    }
    for (const auto signal :
         {&Session::findingsChanged, &Session::measuringChanged, &Session::inventoryChanged, &Session::runAmended}) {
        connect(&session, signal, this, &StartPage::showRun);
    }
    connect(&session, &Session::recentRunsChanged, this, &StartPage::listRecent);
    connect(&explorer, &Explorer::chartChanged, this, &StartPage::showChart);
    showRun();
    showChart();
}

QWidget* StartPage::runPane()
{
    m_runName->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Preferred);
    m_finding->setObjectName("startFinding");
    m_finding->setWordWrap(true);
    m_finding->setFont(enlarged(font(), 1.15));
    explainTermsIn(*m_finding);
    m_measure->setFont(bold(font()));
    m_measure->setMinimumSize(m_measure->sizeHint() + QSize(24, 6));
    QPushButton* formula = namedButton("tryFormula", tr("Try your own formula"));
    connect(m_measure, &QPushButton::clicked, this, &StartPage::quickSuiteRequested);
    connect(m_results, &QPushButton::clicked, this, &StartPage::resultsRequested);
    connect(formula, &QPushButton::clicked, this, &StartPage::formulaRequested);

    auto* pane = new QFrame;
    pane->setFrameShape(QFrame::StyledPanel);
    pane->setBackgroundRole(QPalette::Base);
    pane->setAutoFillBackground(true);
    auto* layout = new QVBoxLayout(pane);
    layout->addLayout(sideBySide({m_measure, m_results, formula, nullptr}));
    layout->addWidget(m_finding);
    layout->addWidget(m_chart, 1);
    return pane;
}

void StartPage::showEvent(QShowEvent* event)
{
    listRecent();
    QWidget::showEvent(event);
}

void StartPage::listRecent()
{
    constexpr qsizetype longestFolder = 50;
    m_recent->clear();
    for (const RecordedRun& run : recordedRuns()) {
        const bool isCutShort = wasCutShort(run.path) && !m_session.isMeasuring();
        m_recent->add(run.title,
                      localTime(run.changed) + (isCutShort ? tr(". It was cut short: open it to resume.") : QString()),
                      run.path);
    }
    for (const QString& path : recentRuns()) {
        const QFileInfo file(path);
        m_recent->add(file.fileName(),
                      tr("%1, in %2").arg(localTime(file.lastModified()), shortened(file.path(), longestFolder)), path);
    }
    if (m_recent->count() == 0) {
        m_recent->add(tr("None yet"),
                      tr("Runs that you measure or open are listed here. You can drop files here too."));
    }
}

void StartPage::showRun()
{
    constexpr qsizetype longestSentence = 330;
    const bool hasRun = !m_session.runName().isEmpty();
    m_runName->setText(m_session.isMeasuring() ? tr("This machine, being measured")
                       : hasRun                ? tr("On show: %1").arg(m_session.runName())
                                               : tr("This machine"));
    m_finding->setText(shortened(headlineOf(m_session), longestSentence));
    m_results->setEnabled(hasRun);
    m_measure->setEnabled(m_session.inventory() && !m_session.isMeasuring());
}

void StartPage::showChart()
{
    const std::shared_ptr<const Chart>& chart = m_explorer.chart();
    if (!chart) {
        m_chart->display({}, m_explorer.selection().cells.empty() && !m_session.run()->cells.empty()
                                 ? QString()
                                 : m_explorer.message());
        return;
    }
    m_chart->display([chartData = chart->chartData](const ChartChoices& size, const std::stop_token& stop) {
        Chart small = chartOf(chartData, size, stop);
        small.caption.clear(); // The finding stands above it.
        return small;
    });
}

} // namespace ulpscope::ui
