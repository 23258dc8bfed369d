#pragma once

#include "ui/plot/chart_view.h"
#include "ui/window/main_window.h"
#include "ui/window/work_tabs.h"
#include <QListWidget>
#include <QModelIndex>
#include <QTemporaryDir>

namespace ulpscope::testing {

/// Points settings and saved work at a folder that goes when this does. The quick check counts as done.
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
QString contentsOfFile(const QString& path);
void writeTextFile(const QString& path, const QByteArray& text);

/// Runs the event loop until the condition holds. Throws if it never does.
void waitUntil(const std::function<bool()>& condition);

/// The controls on show that a screen reader could not name, or the Tab key could not reach.
QStringList obstaclesIn(QWidget& window);

/// Uses a real window through its widgets, as a person would.
class WindowDriver {
public:
    /// Opens the files, and settles.
    explicit WindowDriver(const QStringList& files = {});

    ui::MainWindow& window() { return m_window; }
    ui::WorkTab& tab();
    ui::Comparison& comparison() { return tab().comparison(); }
    const Run& run() { return *tab().work().run(); }
    const Chart& chart();
    const DrillDown& list() { return comparison().explorer().list()->inputs; }

    /// In the page that is on show, or else anywhere. Throws if there is none.
    template <typename Object>
    Object& find(const QString& name = {})
    {
        const QWidget* page = m_window.tabs().current();
        auto* found =
            page && page->findChild<Object*>(name) ? page->findChild<Object*>(name) : m_window.findChild<Object*>(name);
        if (!found) {
            throw std::runtime_error("The window has no " + name.toStdString());
        }
        return *found;
    }

    /// Waits until devices are listed, and nothing is being measured, drawn, answered or saved.
    void settle();

    /// Without markup.
    QString label(const QString& name);
    QString document(const QString& name);
    /// The text of the message box that is open, which it closes.
    QString takeProblem();

    // These do not settle.
    void click(const QString& name);
    /// Into a line, followed by Enter.
    void type(const QString& name, const QString& text);
    /// The first entry that contains the text.
    void pick(const QString& name, const QString& choice);
    void pickFromMenu(const QString& button, const QString& start);
    void press(const QString& name, Qt::Key key);
    void chooseFunction(const QString& start);
    void write(const QString& formula);
    void answerFileDialog(const QString& path);
    void answerInputDialog(const QString& text);

    /// In a new tab, with a small sample of these ranges. It settles.
    void runFormula(const QString& formula, const std::map<QString, QString>& ranges = {});

    // These take positions in the chart, from 0 to 1.
    void hoverChart(QPointF position);
    void clickChart(QPointF position);
    void dragChart(QPointF from, QPointF to);
    void turnWheel(QPointF position, int notches);

private:
    ui::ChartView& chartView();
    QPoint pointAt(QPointF position);

    ui::MainWindow m_window;
};

} // namespace ulpscope::testing

/// As QVERIFY(text contains part), showing the text when it does not.
#define VERIFY_SAYS(text, part)                                                                                        \
    do {                                                                                                               \
        const QString& said = text;                                                                                    \
        QVERIFY2(said.contains(part), qPrintable(said));                                                               \
    } while (false)
#define VERIFY_ACCESSIBLE(window) QCOMPARE(obstaclesIn(window).join("; "), QString())
