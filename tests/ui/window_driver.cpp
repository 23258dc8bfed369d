#include "tests/ui/window_driver.h"

#include "ui/matrix/matrix_model.h"
#include "ui/matrix/matrix_view.h"
#include "ui/support/places.h"

#include <QAbstractButton>
#include <QAction>
#include <QComboBox>
#include <QFileDialog>
#include <QHeaderView>
#include <QLabel>
#include <QLineEdit>
#include <QTest>

namespace ulpscope::testing {

using namespace std::chrono_literals;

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

WindowDriver::WindowDriver(const QString& runPath) : m_window(runPath)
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
        const bool isDrawn =
            !explorer.chart() || (!view.frames().empty() && std::cmp_equal(explorer.choices().width, view.width()) &&
                                  std::cmp_equal(explorer.choices().height, view.height()));
        return !session.isBusy() && !explorer.isBusy() && isDrawn;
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

void WindowDriver::saveThrough(const QString& action, const QString& path)
{
    find<QAction>(action).trigger();
    auto& dialog = find<QFileDialog>();
    dialog.findChild<QLineEdit*>("fileNameEdit")->setText(path);
    static_cast<QDialog&>(dialog).accept();
    QCoreApplication::sendPostedEvents(nullptr, QEvent::DeferredDelete);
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
