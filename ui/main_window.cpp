#include "ui/main_window.h"

#include "core/analysis/chart_table.h"
#include "core/analysis/drift_chart.h"
#include "core/analysis/selections.h"
#include "core/base/resources.h"
#include "ui/chart/chart_export.h"
#include "ui/examples.h"
#include "ui/setup/device_dialog.h"
#include "ui/setup/device_picker.h"
#include "ui/setup/option_picker.h"
#include "ui/setup/setup_pane.h"
#include "ui/status_line.h"
#include "ui/support/ask_for_path.h"
#include "ui/support/places.h"
#include "ui/support/text.h"
#include "ui/workspace.h"

#include <QCheckBox>
#include <QMenuBar>
#include <QMessageBox>
#include <QRegularExpression>
#include <QScreen>
#include <QSplitter>
#include <QToolButton>

namespace ulpscope::ui {
namespace {

QString runFiles()
{
    return MainWindow::tr("ulpscope runs (*.ulprun)");
}

} // namespace

MainWindow::MainWindow(const QString& runPath)
    : m_explorer(m_session),
      m_setup(new SetupPane),
      m_workspace(new Workspace(m_session, m_explorer, *m_setup)),
      m_exporting(std::bind_front(&MainWindow::showFailure, this))
{
    setWindowIcon(QIcon(":/icons/ulpscope.svg"));
    resize(QSize(1600, 1000).boundedTo(screen()->availableSize() - QSize(0, 30)));
    addPanes();
    addFileMenu();
    addOtherMenus();
    setStatusBar(new StatusLine(m_session));

    connect(&m_session, &Session::failed, this, &MainWindow::showFailure);
    connect(&m_session, &Session::runReplaced, this, [this] { setWindowTitle(m_session.runName()); });
    connect(&m_session, &Session::inventoryChanged, this, [this] {
        m_setup->devices().setInventory(*m_session.inventory());
        if (m_session.hasCuda()) {
            m_setup->options().offerCuda();
        }
    });
    m_session.begin(runPath);
}

MainWindow::~MainWindow()
{
    // The panes refer to the session and the explorer, which would otherwise go first.
    delete takeCentralWidget();
    setStatusBar(nullptr);
}

void MainWindow::addPanes()
{
    auto* whole = new QSplitter;
    whole->setContentsMargins(6, 4, 6, 0);
    whole->addWidget(m_setup);
    whole->addWidget(m_workspace);
    whole->setStretchFactor(1, 1);
    whole->setCollapsible(1, false);
    whole->setSizes({1, width()});
    setCentralWidget(whole);

    connect(m_setup, &SetupPane::measureRequested, this, &MainWindow::measure);
    connect(&m_setup->devices(), &DevicePicker::detailsRequested, this, &MainWindow::showDevice);
    connect(&m_setup->devices(), &DevicePicker::failureRequested, this, &MainWindow::showFailure);
    connect(m_workspace, &Workspace::measureRequested, this, &MainWindow::measure);
    connect(m_workspace, &Workspace::deviceClicked, this, &MainWindow::showDevice);
}

void MainWindow::addFileMenu()
{
    const QString tables = tr("CSV table (*.csv)");
    QMenu* menu = menuBar()->addMenu(tr("&File"));
    menu->addAction(tr("&Open run…"), QKeySequence::Open, this, [this] {
        askForPath(*this, tr("Open a run"), {runFiles(), tr("All files (*)")}, std::nullopt,
                   std::bind_front(&Session::open, &m_session));
    });
    auto* offer = new QToolButton;
    offer->setText(tr("Examples"));
    offer->setAutoRaise(true);
    offer->setPopupMode(QToolButton::InstantPopup);
    offer->setMenu(exampleMenu());
    m_workspace->setCornerWidget(offer);
    menu->addMenu(offer->menu());
    QAction* save = menu->addAction(tr("&Save run as…"), QKeySequence::Save, this, [this] { saveRunThen([] {}); });
    menu->addSeparator();
    QAction* chart = menu->addAction(tr("&Export chart…"), Qt::CTRL | Qt::Key_E, this, [this, tables] {
        askForPath(*this, tr("Export the chart"), {tr("PNG picture (*.png)"), tr("SVG drawing (*.svg)"), tables},
                   m_workspace->driftOnShow() ? "drift" : suggestedName(),
                   std::bind_front(&MainWindow::exportChart, this));
    });
    QAction* inputs = menu->addAction(tr("Export listed &inputs…"), this, [this, tables] {
        askForPath(*this, tr("Export the listed inputs"), {tables}, suggestedName() + "-inputs",
                   [this, list = m_explorer.drillDown()](const QString& path) {
                       write(path, [list] { return QByteArray::fromStdString(drillDownCsv(*list)); });
                   });
    });
    menu->addSeparator();
    menu->addAction(tr("&Quit"), Qt::CTRL | Qt::Key_Q, this, &QWidget::close);
    save->setObjectName("saveRun");
    chart->setObjectName("exportChart");

    const auto enable = [=, this] {
        const Run& run = *m_session.run();
        save->setEnabled(!run.cells.empty() || answerCount(run) > 0);
        chart->setEnabled(m_explorer.chart() || m_workspace->driftOnShow());
        inputs->setEnabled(m_explorer.drillDown() != nullptr);
    };
    connect(&m_explorer, &Explorer::busyChanged, this, enable);
    connect(&m_session, &Session::runGrew, this, enable);
    connect(&m_session, &Session::runAmended, this, enable);
    connect(m_workspace, &Workspace::viewChanged, this, enable);
    enable();
}

void MainWindow::addOtherMenus()
{
    QMenu* view = menuBar()->addMenu(tr("&View"));
    QAction* setup = view->addAction(tr("Run &settings"), Qt::Key_F9, m_setup, &QWidget::setVisible);
    setup->setCheckable(true);
    setup->setChecked(true);
    view->addAction(tr("Zoom &out"), QKeySequence::ZoomOut, &m_explorer, &Explorer::zoomOut);
    view->addAction(tr("&Reset zoom"), Qt::CTRL | Qt::Key_0, &m_explorer, &Explorer::resetZoom);

    menuBar()->addMenu(tr("&Help"))->addAction(tr("&About ulpscope"), this, [this] {
        QMessageBox::about(this, tr("About ulpscope"),
                           tr("ulpscope %1 shows where a CPU and a GPU disagree about floating point, and by how much."
                              "\n\nIt is free software, under the GNU General Public License, version 3.")
                               .arg(qt(programVersion())));
    });
}

void MainWindow::measure(const Plan& plan)
{
    const auto start = [this, plan] {
        m_session.measure(plan);
        if (plan.probes.size() > 1 && plan.probes.front().suite.empty()) {
            m_explorer.select(formulasSelection(plan));
        }
    };
    if (!m_asksBeforeReplacing || !m_session.hasUnsavedRun()) {
        start();
        return;
    }
    auto* box = new QMessageBox(QMessageBox::Question, tr("Replace the run?"),
                                tr("Measuring replaces the run on show, which has not been saved."),
                                QMessageBox::Save | QMessageBox::Discard | QMessageBox::Cancel, this);
    box->setObjectName("unsavedRun");
    box->setAttribute(Qt::WA_DeleteOnClose);
    box->button(QMessageBox::Save)->setText(tr("&Save first…"));
    box->button(QMessageBox::Discard)->setText(tr("&Replace it"));
    box->setCheckBox(new QCheckBox(tr("Do not ask again until the next start")));
    connect(box, &QMessageBox::buttonClicked, this, [this, box, start](QAbstractButton* button) {
        if (box->standardButton(button) == QMessageBox::Cancel) {
            return;
        }
        m_asksBeforeReplacing = !box->checkBox()->isChecked();
        if (box->standardButton(button) == QMessageBox::Discard) {
            start();
            return;
        }
        if (m_session.canGoBack()) {
            m_explorer.goBack();
        }
        saveRunThen(start);
    });
    box->open();
}

void MainWindow::saveRunThen(const std::function<void()>& then)
{
    askForPath(*this, tr("Save the run"), {runFiles()}, "run",
               [this, then](const QString& path) { m_session.saveThen(path, then); });
}

QMenu* MainWindow::exampleMenu()
{
    auto* menu = new QMenu(tr("Open e&xample"), this);
    QFileInfoList files = exampleRuns();
    const auto exampleOf = [](const QFileInfo& file) {
        return std::ranges::find_if(examples, [&](const Example& each) { return file.fileName() == each.file; });
    };
    std::ranges::sort(files, {}, exampleOf);
    for (const QFileInfo& file : files) {
        const auto* example = exampleOf(file);
        menu->addAction(example == examples.end() ? file.completeBaseName() : example->question, this,
                        [this, file] { m_session.open(file.filePath()); })
            ->setObjectName(file.fileName());
    }
    menu->setEnabled(!menu->isEmpty());
    return menu;
}

QString MainWindow::suggestedName() const
{
    static const QRegularExpression unsafe(R"(\W+)");
    const Study& study = *m_explorer.chart()->study;
    return qt(study.plan()[study.traces.front().key().probe].name).replace(unsafe, "_").left(40);
}

void MainWindow::exportChart(const QString& path)
{
    const std::shared_ptr<const Drift> drift = m_workspace->driftOnShow();
    if (!drift && !m_explorer.chart()) {
        return;
    }
    m_exporting.start(
        [path, drift, study = drift ? nullptr : m_explorer.chart()->study,
         choices = m_explorer.choices()](const LatestJob::Context&) {
            const ExportFormat format = exportFormatOf(path);
            return std::pair(
                std::make_shared<const Chart>(drift ? driftChart(drift) : chartOf(study, atExportSize(choices))),
                format);
        },
        [this, path](const auto& prepared) { write(path, prepareExport(prepared.first, prepared.second)); });
}

void MainWindow::write(const QString& path, std::function<QByteArray()> contents)
{
    Q_EMIT m_session.remarked(tr("Exporting %1…").arg(path));
    m_exporting.start(
        [path, contents = std::move(contents)](const LatestJob::Context&) {
            writeFile(path, contents());
            return tr("Exported %1.").arg(path);
        },
        std::bind_front(&Session::remarked, &m_session));
}

void MainWindow::showDevice(const Device& device)
{
    const Device* measured = installedAs(device, m_session.run()->plan.devices);
    (new DeviceDialog(measured ? *measured : device, m_session.installedDevices(), this))->show();
}

void MainWindow::showFailure(const QString& message)
{
    auto* box = new QMessageBox(QMessageBox::Warning, "ulpscope", {}, QMessageBox::Close, this);
    box->setAttribute(Qt::WA_DeleteOnClose);
    box->setTextFormat(Qt::PlainText);
    box->setText(message);
    box->open();
}

} // namespace ulpscope::ui
