#pragma once

#include "ui/plot/chart_view.h"
#include "ui/window/main_window.h"

#include <QListWidget>
#include <QModelIndex>
#include <QTemporaryDir>

namespace ulpscope::testing {

/// Points settings and recorded runs at a folder that goes when this does.
class TemporaryHome {
public:
    TemporaryHome();

    QString path(const QString& name) const { return m_folder.filePath(name); }
    /// From now on, only the installed drivers with these `.icd` files are found.
    void keepOnlyDrivers(const QStringList& files) const;

private:
    QTemporaryDir m_folder;
};

QString examplePath(const QString& name);
/// What the window recorded last.
Run lastRecording();

/// Runs the event loop until the condition holds. Throws if it never does.
void waitUntil(const std::function<bool()>& condition);

/// Ticks the first row that starts so.
void tick(QListWidget& list, const QString& start, bool isTicked = true);

/// The controls on show that a screen reader could not name, or the Tab key could not reach.
QStringList obstaclesIn(QWidget& window);

/// Uses a real window through its widgets, as a person would.
class WindowDriver {
public:
    explicit WindowDriver(const QString& runPath = {});

    ui::MainWindow& window() { return m_window; }
    const Run& run() { return *m_window.session().run(); }
    const Chart& chart();
    const DrillDown& list() { return *m_window.explorer().drillDown(); }

    /// Throws if there is none.
    template <typename Object>
    Object& find(const QString& name = {})
    {
        auto* found = m_window.findChild<Object*>(name);
        if (!found) {
            throw std::runtime_error("The window has no " + name.toStdString());
        }
        return *found;
    }

    /// Waits until devices are listed, and nothing is being measured, drawn or answered.
    void settle();
    QString label(const QString& name);
    void click(const QString& name);
    void type(const QString& name, const QString& text);
    void pick(const QString& name, const QString& choice);
    /// By its object name, as in "formulaText".
    void write(const QString& name, const QString& formula);
    /// As in "Explain".
    void turnTo(const QString& page);
    QString currentPage();
    QString document(const QString& name);
    /// Follows the first link with that text.
    void follow(const QString& document, const QString& link);
    void answerFileDialog(const QString& path);
    /// Triggers an action, and answers its file dialog.
    void saveThrough(const QString& action, const QString& path);

    QModelIndex cell(const QString& probe, const QString& device, const QString& options = "none");
    void clickCell(const QModelIndex& index, Qt::KeyboardModifiers modifiers = {});
    void clickProbe(const QString& probe);

    /// These take positions in a panel, from 0 to 1.
    void hoverChart(QPointF position, std::size_t panel = 0);
    void clickChart(QPointF position, std::size_t panel = 0);
    void dragChart(QPointF from, QPointF to);

private:
    QPoint pointAt(QPointF position, std::size_t panel);
    int rowOfProbe(const QString& probe);

    ui::MainWindow m_window;
};

} // namespace ulpscope::testing

/// As QVERIFY(text contains part), showing the text when it does not.
#define VERIFY_SAYS(text, part) QVERIFY2(QString(text).contains(part), qPrintable(QString(text)))
#define VERIFY_ACCESSIBLE(window) QVERIFY2(obstaclesIn(window).isEmpty(), qPrintable(obstaclesIn(window).join("; ")))
