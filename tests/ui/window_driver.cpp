#include "tests/ui/window_driver.h"

#include "ui/matrix/matrix_model.h"
#include "ui/matrix/matrix_view.h"
#include "ui/state/places.h"
#include "ui/widgets/task_bar.h"

#include <QAbstractButton>
#include <QAccessible>
#include <QAction>
#include <QApplication>
#include <QComboBox>
#include <QFileDialog>
#include <QHeaderView>
#include <QLabel>
#include <QLineEdit>
#include <QPlainTextEdit>
#include <QTabWidget>
#include <QTest>
#include <QTextBrowser>

namespace ulpscope::testing {

using namespace std::chrono_literals;

namespace {

/// The visible widgets of a window that take the focus themselves.
QList<QWidget*> controlsOf(QWidget& window)
{
    QList<QWidget*> controls = window.findChildren<QWidget*>();
    controls.removeIf([&](const QWidget* widget) {
        return widget->window() != &window || !widget->isVisible() || widget->focusProxy() ||
               widget->focusPolicy() == Qt::NoFocus || qobject_cast<const QLabel*>(widget);
    });
    return controls;
}

QString describe(const QWidget& widget)
{
    return QString("%1 '%2' in %3")
        .arg(widget.metaObject()->className(), widget.objectName(), widget.parent()->metaObject()->className());
}

} // namespace

TemporaryHome::TemporaryHome()
{
    qputenv("XDG_CONFIG_HOME", path("config").toUtf8());
    qputenv("XDG_DATA_HOME", path("data").toUtf8());
}

void TemporaryHome::keepOnlyDrivers(const QStringList& files) const
{
    const QString vendors = path("vendors/");
    QDir(vendors).removeRecursively();
    QDir().mkpath(vendors);
    for (const QString& file : files) {
        QFile::copy("/etc/OpenCL/vendors/" + file, vendors + file);
    }
    qputenv("OCL_ICD_VENDORS", vendors.toUtf8());
    qunsetenv("OCL_ICD_FILENAMES");
}

QString examplePath(const QString& name)
{
    return ui::exampleRuns().value(0).dir().filePath(name);
}

void waitUntil(const std::function<bool()>& condition)
{
    const Stopwatch clock;
    QEventLoop loop;
    QTimer poll;
    QObject::connect(&poll, &QTimer::timeout, &loop, &QEventLoop::quit);
    poll.start(5ms);
    do {
        if (clock.elapsed() > 240s) {
            throw std::runtime_error("The window never reached the expected state.");
        }
        loop.exec();
    } while (!condition());
}

void tick(QListWidget& list, const QString& start, bool isTicked)
{
    const QList<QListWidgetItem*> rows = list.findItems(start, Qt::MatchStartsWith);
    if (rows.isEmpty()) {
        throw std::runtime_error("No row starts with " + start.toStdString());
    }
    rows.front()->setCheckState(isTicked ? Qt::Checked : Qt::Unchecked);
}

QStringList obstaclesIn(QWidget& window)
{
    QStringList obstacles;
    const QList<QWidget*> controls = controlsOf(window);
    window.activateWindow();
    waitUntil([&] { return QApplication::focusWidget() && QApplication::focusWidget()->window() == &window; });
    QSet<QWidget*> reached;
    for (qsizetype press = 0; press < 2 * controls.size(); ++press) {
        QTest::keyClick(QApplication::focusWidget(), Qt::Key_Tab);
        reached << QApplication::focusWidget();
    }
    for (QWidget* control : controls) {
        // Some kinds of widget give their contents as their name, which says nothing of their purpose.
        const bool isNamed = qobject_cast<QAbstractButton*>(control)
                                 ? !QAccessible::queryAccessibleInterface(control)->text(QAccessible::Name).isEmpty()
                                 : !control->accessibleName().isEmpty();
        if (!isNamed) {
            obstacles << describe(*control) + " has no name";
        }
        if (control->isEnabled() && !reached.contains(control)) {
            obstacles << describe(*control) + " is out of reach";
        }
    }
    return controls.isEmpty() ? QStringList{"There are no controls."} : obstacles;
}

Run lastRecording()
{
    return loadRun(ui::recordedRuns().at(0).path.toStdString());
}

WindowDriver::WindowDriver(const QString& runPath)
    : m_window(runPath.isEmpty() ? std::vector<std::string>() : std::vector{runPath.toStdString()})
{
    m_window.resize(1366, 740);
    m_window.show();
}

const Chart& WindowDriver::chart()
{
    if (!m_window.explorer().chart()) {
        throw std::runtime_error("There is no chart: " + m_window.explorer().message().toStdString());
    }
    return *m_window.explorer().chart();
}

void WindowDriver::settle()
{
    const ui::Session& session = m_window.session();
    const ui::Explorer& explorer = m_window.explorer();
    const auto& view = find<ui::ChartView>();
    waitUntil([&] {
        const bool isDrawn = !explorer.chart() || !view.isVisible() ||
                             (!view.frames().empty() && std::cmp_equal(explorer.choices().width, view.width()) &&
                              std::cmp_equal(explorer.choices().height, view.height()));
        return !session.isBusy() && !explorer.isBusy() && isDrawn &&
               std::ranges::none_of(m_window.findChildren<ui::TaskBar*>(), &ui::TaskBar::isBusy);
    });
}

QString WindowDriver::label(const QString& name)
{
    return find<QLabel>(name).text();
}

void WindowDriver::click(const QString& name)
{
    auto& button = find<QAbstractButton>(name);
    if (!button.isEnabled()) {
        throw std::runtime_error(name.toStdString() + " is disabled: " + button.toolTip().toStdString());
    }
    button.click();
}

void WindowDriver::type(const QString& name, const QString& text)
{
    auto& field = find<QLineEdit>(name);
    field.clear();
    QTest::keyClicks(&field, text);
    QTest::keyClick(&field, Qt::Key_Return);
}

void WindowDriver::pick(const QString& name, const QString& choice)
{
    auto& box = find<QComboBox>(name);
    box.setCurrentText(choice);
    Q_EMIT box.activated(box.currentIndex());
}

void WindowDriver::write(const QString& name, const QString& formula)
{
    find<QPlainTextEdit>(name).setPlainText(formula);
    QTest::qWait(1); // The page reviews its choices once the event loop is idle.
}

void WindowDriver::turnTo(const QString& page)
{
    auto& pages = find<QTabWidget>("workspace");
    for (int tab = 0; tab < pages.count(); ++tab) {
        if (pages.tabText(tab).startsWith(page) && pages.isTabVisible(tab)) {
            pages.setCurrentIndex(tab);
            return;
        }
    }
    throw std::runtime_error("The window has no page " + page.toStdString());
}

QString WindowDriver::currentPage()
{
    const auto& pages = find<QTabWidget>("workspace");
    return pages.tabText(pages.currentIndex()).section(" (", 0, 0);
}

QString WindowDriver::document(const QString& name)
{
    return find<QTextBrowser>(name).toPlainText();
}

void WindowDriver::follow(const QString& document, const QString& link)
{
    auto& view = find<QTextBrowser>(document);
    QTextCursor found(view.document());
    do {
        found = view.document()->find(link, found, QTextDocument::FindCaseSensitively);
    } while (!found.isNull() && !found.charFormat().isAnchor());
    if (found.isNull()) {
        throw std::runtime_error("There is no link " + link.toStdString());
    }
    Q_EMIT view.anchorClicked(QUrl(found.charFormat().anchorHref()));
}

void WindowDriver::answerFileDialog(const QString& path)
{
    auto& dialog = find<QFileDialog>();
    dialog.findChild<QLineEdit*>("fileNameEdit")->setText(path);
    static_cast<QDialog&>(dialog).accept();
    QCoreApplication::sendPostedEvents(nullptr, QEvent::DeferredDelete);
}

void WindowDriver::saveThrough(const QString& action, const QString& path)
{
    find<QAction>(action).trigger();
    answerFileDialog(path);
    waitUntil([&] { return label("status").endsWith(path + "."); });
}

int WindowDriver::rowOfProbe(const QString& probe)
{
    const QAbstractItemModel& model = *find<ui::MatrixView>().model();
    for (int row = 0; row < model.rowCount(); ++row) {
        if (model.headerData(row, Qt::Vertical).toString().startsWith(probe + " ·")) {
            return row;
        }
    }
    throw std::runtime_error("The matrix has no row " + probe.toStdString());
}

QModelIndex WindowDriver::cell(const QString& probe, const QString& device, const QString& options)
{
    const QAbstractItemModel& model = *find<ui::MatrixView>().model();
    for (int column = 0; column < model.columnCount(); ++column) {
        if (model.headerData(column, Qt::Horizontal).toString() == options &&
            model.headerData(column, Qt::Horizontal, ui::MatrixModel::DeviceLabelRole).toString().contains(device)) {
            return model.index(rowOfProbe(probe), column);
        }
    }
    throw std::runtime_error("The matrix has no column for " + device.toStdString());
}

void WindowDriver::clickCell(const QModelIndex& index, Qt::KeyboardModifiers modifiers)
{
    auto& matrix = find<ui::MatrixView>();
    matrix.scrollTo(index);
    QTest::mouseClick(matrix.viewport(), Qt::LeftButton, modifiers, matrix.visualRect(index).center());
}

void WindowDriver::clickProbe(const QString& probe)
{
    auto& matrix = find<ui::MatrixView>();
    const int row = rowOfProbe(probe);
    matrix.scrollTo(matrix.model()->index(row, 0));
    QTest::mouseClick(matrix.verticalHeader()->viewport(), Qt::LeftButton, {},
                      {10, matrix.rowViewportPosition(row) + matrix.rowHeight(row) / 2});
}

QPoint WindowDriver::pointAt(QPointF position, std::size_t panel)
{
    return find<ui::ChartView>().frames().at(panel).pointAt(position.x(), position.y()).toPoint();
}

void WindowDriver::hoverChart(QPointF position, std::size_t panel)
{
    auto& view = find<ui::ChartView>();
    const QPoint point = pointAt(position, panel);
    QMouseEvent move(QEvent::MouseMove, point, view.mapToGlobal(point), Qt::NoButton, {}, {});
    QCoreApplication::sendEvent(&view, &move);
    waitUntil([&] { return !view.hoverText().isEmpty(); });
}

void WindowDriver::clickChart(QPointF position, std::size_t panel)
{
    QTest::mouseClick(&find<ui::ChartView>(), Qt::LeftButton, {}, pointAt(position, panel));
}

void WindowDriver::dragChart(QPointF from, QPointF to)
{
    QTest::mousePress(&find<ui::ChartView>(), Qt::LeftButton, {}, pointAt(from, 0));
    QTest::mouseRelease(&find<ui::ChartView>(), Qt::LeftButton, {}, pointAt(to, 0));
}

} // namespace ulpscope::testing
