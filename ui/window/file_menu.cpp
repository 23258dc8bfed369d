#include "ui/window/file_menu.h"

#include "core/results/chart/drift_chart.h"
#include "core/results/report/csv.h"
#include "ui/export/chart_export.h"
#include "ui/export/report_dialog.h"
#include "ui/state/examples.h"
#include "ui/state/places.h"
#include "ui/widgets/ask_for_path.h"
#include "ui/widgets/text.h"
#include "ui/window/workspace.h"

#include <QActionGroup>
#include <QMessageBox>
#include <QRegularExpression>
#include <ranges>

namespace ulpscope::ui {
namespace {

constexpr const char* chartSizeKey = "export/size";

QSize chosenChartSize()
{
    return settings().value(chartSizeKey, usualChartSize).toSize();
}

void addChartSizes(QMenu& menu)
{
    auto* sizes = new QActionGroup(&menu);
    for (const auto& [use, size] : {std::pair(QMenu::tr("For a &column"), QSize(720, 500)),
                                    {QMenu::tr("For a &page"), usualChartSize},
                                    {QMenu::tr("&Square"), QSize(900, 900)},
                                    {QMenu::tr("For a s&lide"), QSize(1280, 720)},
                                    {QMenu::tr("&With finer detail"), QSize(1920, 1080)}}) {
        QAction* choice = menu.addAction(QString("%1\t%2 × %3").arg(use).arg(size.width()).arg(size.height()),
                                         [chosen = size] { settings().setValue(chartSizeKey, chosen); });
        choice->setCheckable(true);
        choice->setChecked(size == chosenChartSize());
        sizes->addAction(choice);
    }
}

} // namespace

FileMenu::FileMenu(Session& session, Explorer& explorer, Workspace& workspace, QWidget& window)
    : QMenu(tr("&File"), &window),
      m_session(session),
      m_explorer(explorer),
      m_workspace(workspace),
      m_window(window),
      m_exporting(std::bind_front(&Session::failed, &session))
{
    addOpening();
    addSeparator();
    addWriting();
    addDeleting();
    addSeparator();
    addAction(tr("&Quit"), Qt::CTRL | Qt::Key_Q, &window, &QWidget::close);
}

void FileMenu::addOpening()
{
    addAction(tr("&Open runs…"), QKeySequence::Open, this, [this] {
        askForRuns(m_window, tr("Open a run, or several together"),
                   std::bind_front(&Session::openTogether, &m_session));
    })->setObjectName("openRuns");
    QAction* beside = addAction(tr("Open &beside this run…"), Qt::CTRL | Qt::SHIFT | Qt::Key_O, this, [this] {
        askForRuns(m_window, tr("Open runs beside this one"), std::bind_front(&Session::openBeside, &m_session));
    });
    beside->setObjectName("openBeside");
    beside->setEnabled(false);
    connect(&m_session, &Session::measuringChanged, this,
            [this, beside] { beside->setEnabled(!m_session.isMeasuring() && !m_session.run()->cells.empty()); });

    QMenu* recent = addMenu(tr("Open re&cent"));
    recent->setObjectName("recentMenu");
    connect(recent, &QMenu::aboutToShow, this, [this, recent] { listRecent(*recent); });
    QMenu* questions = addMenu(tr("Open e&xample"));
    for (const auto& [example, path] : installedExamples()) {
        questions->addAction(tr(example.question), this, std::bind_front(&Session::open, &m_session, path))
            ->setObjectName(example.file);
    }
    questions->setEnabled(!questions->isEmpty());
    addAction(tr("Co&mpare two runs"), &m_workspace, &Workspace::showChanges);
}

void FileMenu::listRecent(QMenu& menu)
{
    constexpr qsizetype longestPath = 80;
    constexpr int mostRecorded = 12; // The start page lists them all.
    menu.clear();
    const auto offer = [&](const QString& text, const QString& path) {
        menu.addAction(withoutMnemonic(text), this, std::bind_front(&Session::open, &m_session, path));
    };
    const std::vector<RecordedRun> recorded = recordedRuns();
    for (const RecordedRun& run : recorded | std::views::take(mostRecorded)) {
        offer(run.title + ", " + localTime(run.changed), run.path);
    }
    menu.addSeparator();
    const QStringList paths = recentRuns();
    for (const QString& path : paths) {
        offer(shortened(path, longestPath), path);
    }
    menu.addSeparator();
    QAction* forget = menu.addAction(tr("&Forget these files"), this, [this] {
        forgetRecentRuns();
        Q_EMIT m_session.recentRunsChanged();
    });
    forget->setEnabled(!paths.isEmpty());
}

void FileMenu::addWriting()
{
    const QString tables = tr("CSV table (*.csv)");
    QAction* save = addAction(tr("&Save run as…"), QKeySequence::Save, this, [this] { saveRunThen([] {}); });
    QAction* report = addAction(tr("Write a &report…"), Qt::CTRL | Qt::Key_R, this, [this] {
        askForReport(m_window, m_workspace.reportSubject(),
                     [this](const QString& path) { Q_EMIT m_session.remarked(tr("Wrote the report %1.").arg(path)); });
    });
    report->setObjectName("report");
    report->setIconText(tr("Report…"));
    report->setToolTip(tr("Writes the findings, devices and charts as PDF, HTML or Markdown (Ctrl+R)."));
    m_workspace.addCornerButton(*report);
    QAction* chart = addAction(tr("&Export chart…"), Qt::CTRL | Qt::Key_E, this, [this, tables] {
        askForPath(m_window, tr("Export the chart"), {tr("PNG picture (*.png)"), tr("SVG drawing (*.svg)"), tables},
                   m_workspace.driftOnShow() ? "drift" : suggestedName(),
                   std::bind_front(&FileMenu::exportChart, this));
    });
    QMenu* sizes = addMenu(tr("Si&ze of exported charts"));
    sizes->setObjectName("chartSizes");
    addChartSizes(*sizes);
    QAction* inputs = addAction(tr("Export listed &inputs…"), this, [this, tables] {
        askForPath(m_window, tr("Export the listed inputs"), {tables}, suggestedName() + "-inputs",
                   [this, list = m_explorer.drillDown()](const QString& path) {
                       write(path, [list] { return QByteArray::fromStdString(drillDownCsv(*list)); });
                   });
    });
    save->setObjectName("saveRun");
    chart->setObjectName("exportChart");

    const auto enable = [=, this] {
        const auto holdsAnything = [](const Run& run) { return !run.cells.empty() || answerCount(run) > 0; };
        save->setEnabled(holdsAnything(*m_session.run()));
        report->setEnabled(holdsAnything(*m_workspace.reportSubject().run));
        chart->setEnabled(m_explorer.chart() || m_workspace.driftOnShow());
        inputs->setEnabled(m_explorer.drillDown() != nullptr);
    };
    connect(&m_explorer, &Explorer::busyChanged, this, enable);
    connect(&m_session, &Session::runGrew, this, enable);
    connect(&m_session, &Session::runAmended, this, enable);
    connect(&m_workspace, &Workspace::viewChanged, this, enable);
    enable();
}

void FileMenu::addDeleting()
{
    QAction* action = addAction(tr("&Delete this run…"), this, [this] {
        auto* box = new QMessageBox(QMessageBox::Question, tr("Delete the run?"),
                                    tr("The window's own copy of this run will be deleted. Files that you saved stay."),
                                    QMessageBox::Yes | QMessageBox::Cancel, &m_window);
        box->setObjectName("deleteQuestion");
        box->setAttribute(Qt::WA_DeleteOnClose);
        connect(box->button(QMessageBox::Yes), &QAbstractButton::clicked, &m_session, &Session::deleteRecording);
        box->open();
    });
    action->setObjectName("deleteRun");
    const auto enable = [this, action] {
        action->setEnabled(!m_session.recording().isEmpty() && !m_session.isMeasuring());
    };
    connect(&m_session, &Session::measuringChanged, this, enable);
    connect(&m_session, &Session::recentRunsChanged, this, enable);
    enable();
}

void FileMenu::saveRunThen(const std::function<void()>& then)
{
    // Runs are saved to be compared later, so the name tells them apart by their day.
    const QStringList& files = m_session.runFiles();
    const QString name = files.size() == 1 && recentRuns().contains(QFileInfo(files.front()).absoluteFilePath())
                             ? QFileInfo(files.front()).absoluteFilePath()
                             : "run-" + qt(m_session.run()->started).section('T', 0, 0);
    askForPath(m_window, tr("Save the run"), {runFileFilter()}, name,
               [this, then](const QString& path) { m_session.saveThen(path, then); });
}

QString FileMenu::suggestedName() const
{
    static const QRegularExpression unsafe(R"(\W+)");
    const ChartData& chartData = *m_explorer.chart()->chartData;
    return qt(chartData.plan()[chartData.traces.front().key().probe].name).replace(unsafe, "_").left(40);
}

void FileMenu::exportChart(const QString& path)
{
    const std::shared_ptr<const Drift> drift = m_workspace.driftOnShow();
    if (!drift && !m_explorer.chart()) {
        return;
    }
    const QSize size = chosenChartSize();
    m_exporting.start(
        [path, drift, chartData = drift ? nullptr : m_explorer.chart()->chartData,
         choices = atExportSize(m_explorer.choices(), size)](const LatestJob::Context&) {
            const ExportFormat format = exportFormatOf(path);
            return std::pair(
                std::make_shared<const Chart>(drift ? driftChart(drift, choices) : chartOf(chartData, choices)),
                format);
        },
        [this, path, size](const auto& prepared) {
            write(path, prepareExport(prepared.first, prepared.second, size));
        });
}

void FileMenu::write(const QString& path, std::function<QByteArray()> contents)
{
    Q_EMIT m_session.remarked(tr("Exporting %1…").arg(path));
    m_exporting.start(
        [path, contents = std::move(contents)](const LatestJob::Context&) {
            writeFile(path, contents());
            return tr("Exported %1.").arg(path);
        },
        std::bind_front(&Session::remarked, &m_session));
}

} // namespace ulpscope::ui
