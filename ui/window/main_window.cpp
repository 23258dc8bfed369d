#include "ui/window/main_window.h"

#include "core/basics/base/resources.h"
#include "core/results/inspection/selections.h"
#include "ui/help/help_dialog.h"
#include "ui/setup/device_dialog.h"
#include "ui/setup/device_picker.h"
#include "ui/setup/option_picker.h"
#include "ui/setup/setup_pane.h"
#include "ui/widgets/divider_keys.h"
#include "ui/widgets/remembered.h"
#include "ui/widgets/tab_order.h"
#include "ui/widgets/text.h"
#include "ui/widgets/theme.h"
#include "ui/window/file_menu.h"
#include "ui/window/save_questions.h"
#include "ui/window/status_line.h"
#include "ui/window/unfinished_bar.h"
#include "ui/window/workspace.h"

#include <QActionGroup>
#include <QBoxLayout>
#include <QDropEvent>
#include <QMenuBar>
#include <QMessageBox>
#include <QMimeData>
#include <QScreen>
#include <QScrollArea>
#include <QSplitter>

namespace ulpscope::ui {
namespace {

using namespace std::chrono_literals;

QStringList filesIn(const QMimeData& dragged)
{
    QStringList paths;
    for (const QUrl& url : dragged.urls()) {
        if (url.isLocalFile()) {
            paths << url.toLocalFile();
        }
    }
    return paths;
}

} // namespace

MainWindow::MainWindow(const std::vector<std::string>& runPaths)
    : m_explorer(m_session),
      m_setup(new SetupPane),
      m_workspace(new Workspace(m_session, m_explorer, *m_setup)),
      m_unfinished(new UnfinishedBar(m_session)),
      m_files(new FileMenu(m_session, m_explorer, *m_workspace, *this)),
      m_saveQuestions(new SaveQuestions(m_session, m_explorer, *m_files, *this))
{
    setWindowIcon(QIcon(":/icons/ulpscope.svg"));
    setAcceptDrops(true);
    resize(QSize(1600, 1000).boundedTo(screen()->availableSize() - QSize(0, 30)));
    remember(
        *this, "geometry", [this] { return saveGeometry(); },
        [this](const QVariant& geometry) { restoreGeometry(geometry.toByteArray()); });
    addPanes();
    menuBar()->addMenu(m_files);
    addRunMenu();
    addViewMenu();
    addHelpMenu();
    setStatusBar(new StatusLine(m_session));

    connect(&m_session, &Session::failed, this, &MainWindow::showFailure);
    connect(&m_session, &Session::runReplaced, this, [this] { setWindowTitle(m_session.runName() + "[*]"); });
    for (const auto signal :
         {&Session::runReplaced, &Session::runGrew, &Session::runAmended, &Session::recentRunsChanged}) {
        connect(&m_session, signal, this, [this] { setWindowModified(m_session.hasUnsavedRun()); });
    }
    connect(&m_session, &Session::inventoryChanged, this, [this] {
        m_setup->devices().setInventory(*m_session.inventory());
        if (m_session.hasCuda()) {
            m_setup->options().offerCuda();
        }
    });
    m_session.guardOpening(std::bind_front(&SaveQuestions::beforeReplacing, m_saveQuestions));
    m_session.begin(runPaths);
}

MainWindow::~MainWindow()
{
    // These refer to the session and the explorer, which would otherwise go first.
    delete m_files;
    delete takeCentralWidget();
    setStatusBar(nullptr);
}

void MainWindow::keepState()
{
    const auto* area = static_cast<QScrollArea*>(centralWidget());
    m_showsSetup->setChecked(area->widget()->minimumSizeHint().width() <= screen()->availableSize().width());
    m_workspace->showStart();
    Remembered::restoreAll(*this);
    // Not only on closing, since a logout or a crash does not close a window.
    connect(&m_storeTimer, &QTimer::timeout, this, [this] { Remembered::storeAll(*this); });
    m_storeTimer.start(1s);
}

void MainWindow::showChangesOnceOpen()
{
    connect(&m_session, &Session::runOpened, m_workspace, &Workspace::showChanges, Qt::SingleShotConnection);
}

bool MainWindow::focusNextPrevChild(bool next)
{
    return moveFocus(*this, next);
}

void MainWindow::closeEvent(QCloseEvent* event)
{
    if (!m_saveQuestions->mayQuit()) {
        event->ignore();
        return;
    }
    if (m_storeTimer.isActive()) {
        Remembered::storeAll(*this);
    }
    QMainWindow::closeEvent(event);
}

void MainWindow::dragEnterEvent(QDragEnterEvent* event)
{
    if (!filesIn(*event->mimeData()).isEmpty()) {
        event->setDropAction(Qt::CopyAction);
        event->accept();
    }
}

void MainWindow::dropEvent(QDropEvent* event)
{
    // Were it taken for a move, the sender would delete the file.
    event->setDropAction(Qt::CopyAction);
    event->accept();
    m_session.openTogether(filesIn(*event->mimeData()));
}

void MainWindow::addPanes()
{
    auto* pages = new QWidget;
    auto* column = new QVBoxLayout(pages);
    column->setContentsMargins({});
    column->setSpacing(4);
    column->addWidget(m_unfinished);
    column->addWidget(m_workspace, 1);
    auto* whole = new QSplitter;
    whole->setContentsMargins(6, 4, 6, 0);
    whole->addWidget(m_setup);
    whole->addWidget(pages);
    whole->setStretchFactor(1, 1);
    whole->setChildrenCollapsible(false);
    whole->setSizes({1, width()});
    remember(*whole, "main-panes");
    // On a screen that is too small, nothing must lie beyond its edge.
    auto* area = new QScrollArea;
    area->setFrameShape(QFrame::NoFrame);
    area->setFocusPolicy(Qt::NoFocus);
    area->setWidgetResizable(true);
    area->setWidget(whole);
    setCentralWidget(area);

    connect(m_setup, &SetupPane::measureRequested, this, &MainWindow::measure);
    connect(m_setup, &SetupPane::refused, this, &MainWindow::showFailure);
    connect(&m_setup->devices(), &DevicePicker::detailsRequested, this, &MainWindow::showDevice);
    connect(&m_setup->devices(), &DevicePicker::failureRequested, this, &MainWindow::showFailure);
    connect(m_workspace, &Workspace::measureRequested, this, &MainWindow::measure);
    connect(m_workspace, &Workspace::deviceClicked, this, &MainWindow::showDevice);
}

void MainWindow::addRunMenu()
{
    QMenu* menu = menuBar()->addMenu(tr("&Run"));
    QAction* ticked = menu->addAction(tr("&Measure the ticked probes"), Qt::Key_F5, m_setup, &SetupPane::measure);
    QAction* quick = menu->addAction(tr("Measure the &quick suite on every device"), Qt::SHIFT | Qt::Key_F5, this,
                                     [this] { measure(m_session.quickSuite()); });
    menu->addAction(m_unfinished->resumeAction());
    QAction* cancel = menu->addAction(tr("&Cancel"), Qt::SHIFT | Qt::Key_Escape, &m_session, &Session::cancel);
    const auto enable = [=, this] {
        ticked->setEnabled(m_session.inventory().has_value());
        quick->setEnabled(m_session.inventory().has_value());
        cancel->setEnabled(m_session.isMeasuring());
    };
    connect(&m_session, &Session::inventoryChanged, this, enable);
    connect(&m_session, &Session::measuringChanged, this, enable);
    enable();
}

void MainWindow::addViewMenu()
{
    QMenu* view = menuBar()->addMenu(tr("&View"));
    view->addActions(m_workspace->actions());
    view->addSeparator();
    view->addAction(tr("Zoom &out"), QKeySequence::ZoomOut, &m_explorer, &Explorer::zoomOut);
    view->addAction(tr("Reset &zoom"), Qt::CTRL | Qt::Key_0, &m_explorer, &Explorer::resetZoom);
    view->addSeparator();
    view->addAction(tr("Move a di&vider with the arrow keys"), Qt::Key_F8, new DividerKeys(*this),
                    &DividerKeys::takeNext);
    m_showsSetup = view->addAction(tr("Run setti&ngs"));
    m_showsSetup->setShortcut(Qt::Key_F9);
    m_showsSetup->setCheckable(true);
    m_showsSetup->setChecked(true);
    connect(m_showsSetup, &QAction::toggled, m_setup, &QWidget::setVisible);
    remember(*m_showsSetup, "shows-settings");
    addThemeMenu(*view);
}

void MainWindow::addThemeMenu(QMenu& view)
{
    QMenu* menu = view.addMenu(tr("&Theme"));
    auto* themes = new QActionGroup(menu);
    for (const auto& [theme, text] :
         {std::pair{Theme::System, tr("&System")}, {Theme::Light, tr("&Light")}, {Theme::Dark, tr("&Dark")}}) {
        QAction* action = themes->addAction(menu->addAction(text, this, std::bind_front(applyTheme, theme)));
        action->setObjectName(qt(nameOf(theme)));
        action->setCheckable(true);
        action->setChecked(theme == Theme::System);
    }
    remember(
        *themes, "theme", [themes] { return themes->checkedAction()->objectName(); },
        [menu](const QVariant& name) {
            if (auto* action = menu->findChild<QAction*>(name.toString()); action && action->isCheckable()) {
                action->trigger();
            }
        });
}

void MainWindow::addHelpMenu()
{
    QMenu* menu = menuBar()->addMenu(tr("&Help"));
    QAction* terms = menu->addAction(tr("&Terms and keys"), Qt::Key_F1, this, [this] {
        const bool showsCuda = std::ranges::count(m_session.run()->plan.devices, Api::Cuda, &Device::api) > 0;
        (new HelpDialog(*menuBar(), showsCuda || m_session.hasCuda(), this))->show();
    });
    terms->setObjectName("terms");
    terms->setIconText(tr("Terms"));
    terms->setToolTip(tr("What ULP, scaled error and each build option mean, and every key (F1)"));
    m_workspace->addCornerButton(*terms);
    menu->addAction(tr("&About ulpscope"), this, [this] {
        QMessageBox::about(this, tr("About ulpscope"),
                           tr("ulpscope %1 shows where a CPU and a GPU disagree about floating point, and by how much."
                              "\n\nIt is free software, under the GNU General Public License, version 3.")
                               .arg(qt(programVersion())));
    });
}

void MainWindow::measure(const Plan& plan)
{
    m_saveQuestions->beforeReplacing([this, plan] {
        m_session.measure(plan);
        if (plan.probes.size() > 1 && plan.probes.front().suite.empty()) {
            m_explorer.select(formulasSelection(plan));
        }
    });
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
