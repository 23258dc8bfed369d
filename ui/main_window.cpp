#include "ui/main_window.h"

#include "core/analysis/chart_table.h"
#include "core/analysis/selections.h"
#include "core/base/resources.h"
#include "ui/chart/chart_export.h"
#include "ui/chart/chart_pane.h"
#include "ui/headline.h"
#include "ui/inputs/input_pane.h"
#include "ui/matrix/matrix_pane.h"
#include "ui/setup/device_dialog.h"
#include "ui/setup/device_picker.h"
#include "ui/setup/setup_pane.h"
#include "ui/status_line.h"
#include "ui/support/places.h"
#include "ui/support/text.h"

#include <QBoxLayout>
#include <QFileDialog>
#include <QMenuBar>
#include <QMessageBox>
#include <QScreen>
#include <QSplitter>

namespace ulpscope::ui {

MainWindow::MainWindow(const QString& runPath)
    : m_explorer(m_session), m_setup(new SetupPane), m_exporting(std::bind_front(&MainWindow::showFailure, this))
{
    setWindowIcon(QIcon(":/icons/ulpscope.svg"));
    resize(QSize(1600, 1000).boundedTo(screen()->availableSize() - QSize(0, 30)));
    addPanes();
    addFileMenu();
    addOtherMenus();
    setStatusBar(new StatusLine(m_session));

    connect(&m_session, &Session::failed, this, &MainWindow::showFailure);
    connect(&m_session, &Session::runReplaced, this, [this] { setWindowTitle(m_session.runName()); });
    connect(&m_session, &Session::inventoryChanged, this,
            [this] { m_setup->devices().setInventory(*m_session.inventory()); });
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
    auto* matrix = new MatrixPane(m_session, m_explorer);
    auto* chart = new ChartPane(m_session, m_explorer);
    auto* results = new QSplitter(Qt::Vertical);
    results->addWidget(matrix);
    results->addWidget(chart);
    results->addWidget(new InputPane(m_explorer));
    results->setSizes({2100, 2880, 1420});

    auto* right = new QWidget;
    auto* column = new QVBoxLayout(right);
    column->setContentsMargins({});
    column->setSpacing(4);
    column->addWidget(new Headline(m_session, m_explorer));
    column->addWidget(results, 1);

    auto* whole = new QSplitter;
    whole->setContentsMargins(6, 4, 6, 0);
    whole->addWidget(m_setup);
    whole->addWidget(right);
    whole->setStretchFactor(1, 1);
    whole->setCollapsible(1, false);
    whole->setSizes({1, width()});
    setCentralWidget(whole);

    connect(m_setup, &SetupPane::measureRequested, &m_session, &Session::measure);
    connect(&m_setup->devices(), &DevicePicker::detailsRequested, this, &MainWindow::showDevice);
    connect(&m_setup->devices(), &DevicePicker::failureRequested, this, &MainWindow::showFailure);
    connect(matrix, &MatrixPane::deviceClicked, this, &MainWindow::showDevice);
    connect(chart, &ChartPane::closerLookRequested, this, [this](Effort effort, bool overWholeType) {
        m_explorer.lookCloser(effort, m_setup->searchTime(), overWholeType);
    });
}

void MainWindow::addFileMenu()
{
    const QStringList runFiles{tr("ulpscope runs (*.ulprun)")};
    const QString tables = tr("CSV table (*.csv)");
    QMenu* menu = menuBar()->addMenu(tr("&File"));
    menu->addAction(tr("&Open run…"), QKeySequence::Open, this, [this, runFiles] {
        askForPath(tr("Open a run"), runFiles + QStringList{tr("All files (*)")}, std::nullopt,
                   std::bind_front(&Session::open, &m_session));
    });
    QMenu* examples = menu->addMenu(tr("Open e&xample"));
    for (const QFileInfo& file : exampleRuns()) {
        examples->addAction(file.completeBaseName(), this, [this, file] { m_session.open(file.filePath()); })
            ->setObjectName(file.fileName());
    }
    examples->setEnabled(!examples->isEmpty());
    QAction* save = menu->addAction(tr("&Save run as…"), QKeySequence::Save, this, [this, runFiles] {
        askForPath(tr("Save the run"), runFiles, "run", std::bind_front(&Session::save, &m_session));
    });
    menu->addSeparator();
    QAction* chart = menu->addAction(tr("&Export chart…"), Qt::CTRL | Qt::Key_E, this, [this, tables] {
        askForPath(tr("Export the chart"), {tr("PNG picture (*.png)"), tr("SVG drawing (*.svg)"), tables},
                   suggestedName(), std::bind_front(&MainWindow::exportChart, this));
    });
    QAction* inputs = menu->addAction(tr("Export listed &inputs…"), this, [this, tables] {
        askForPath(tr("Export the listed inputs"), {tables}, suggestedName() + "-inputs",
                   [this, list = m_explorer.drillDown()](const QString& path) {
                       write(path, [list] { return QByteArray::fromStdString(drillDownCsv(*list)); });
                   });
    });
    menu->addSeparator();
    menu->addAction(tr("&Quit"), Qt::CTRL | Qt::Key_Q, this, &QWidget::close);
    save->setObjectName("saveRun");
    chart->setObjectName("exportChart");

    const auto enable = [=, this] {
        save->setEnabled(!m_session.run()->cells.empty());
        chart->setEnabled(m_explorer.chart() != nullptr);
        inputs->setEnabled(m_explorer.drillDown() != nullptr);
    };
    connect(&m_explorer, &Explorer::busyChanged, this, enable);
    connect(&m_session, &Session::runGrew, this, enable);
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

void MainWindow::askForPath(const QString& title, const QStringList& filters, const std::optional<QString>& nameToSave,
                            const std::function<void(const QString&)>& use)
{
    auto* dialog = new QFileDialog(this, title);
    dialog->setAttribute(Qt::WA_DeleteOnClose);
    dialog->setNameFilters(filters);
    dialog->setAcceptMode(nameToSave ? QFileDialog::AcceptSave : QFileDialog::AcceptOpen);
    dialog->setFileMode(nameToSave ? QFileDialog::AnyFile : QFileDialog::ExistingFile);
    if (nameToSave) {
        const auto suit = [dialog](const QString& filter) {
            dialog->setDefaultSuffix(filter.section('.', -1).chopped(1));
        };
        connect(dialog, &QFileDialog::filterSelected, dialog, suit);
        suit(filters.front());
        dialog->selectFile(*nameToSave);
    }
    connect(dialog, &QFileDialog::fileSelected, this, use);
    dialog->open();
}

QString MainWindow::suggestedName() const
{
    static const QRegularExpression unsafe(R"(\W+)");
    const Study& study = *m_explorer.chart()->study;
    return qt(study.plan()[study.traces.front().key().probe].name).replace(unsafe, "_").left(40);
}

void MainWindow::exportChart(const QString& path)
{
    if (!m_explorer.chart()) {
        return;
    }
    m_exporting.start(
        [path, study = m_explorer.chart()->study, choices = m_explorer.choices()](const LatestJob::Context&) {
            const ExportFormat format = exportFormatOf(path);
            return std::pair(std::make_shared<const Chart>(chartOf(study, atExportSize(choices))), format);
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
