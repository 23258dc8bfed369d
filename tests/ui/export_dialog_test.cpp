#include "core/results/store/run_file.h"
#include "tests/support/registry.h"
#include "tests/ui/window_driver.h"

#include <QAbstractButton>
#include <QApplication>
#include <QClipboard>
#include <QDialog>
#include <QListWidget>
#include <QMessageBox>
#include <QSpinBox>
#include <QTest>

using namespace ulpscope;
using namespace ulpscope::testing;

/// Exporting from the window.
class ExportDialogTest : public QObject {
    Q_OBJECT

    std::optional<TemporaryHome> m_home;

    void save(WindowDriver& driver, const QString& name)
    {
        waitUntil([&] { return driver.find<QAbstractButton>("saveExport").isEnabled(); });
        driver.click("saveExport");
        driver.answerFileDialog(m_home->path(name));
        waitUntil([&] { return !driver.window().findChild<QDialog*>(); });
    }

private Q_SLOTS:
    void init() { m_home.emplace().keepOnlyDrivers({}); }

    void savesAndCopiesTheChartAtAChosenSize()
    {
        WindowDriver driver({examplePath("cpu-vs-gpu.ulprun")});
        driver.pickFromMenu("export", "Chart as");
        driver.find<QSpinBox>("Width").setValue(800);
        driver.find<QSpinBox>("Height").setValue(400);
        driver.pick("chartFormat", "PNG"); // The name's ending overrides it.
        save(driver, "chart.svg");
        const QString drawing = contentsOfFile(m_home->path("chart.svg"));
        VERIFY_SAYS(drawing, "viewBox=\"0 0 800 400\"");
        VERIFY_SAYS(drawing, "B: PoCL CPU");
        QVERIFY(!drawing.contains("this machine"));

        driver.pickFromMenu("export", "Chart as");
        waitUntil([&] { return driver.find<QAbstractButton>("copyChart").isEnabled(); });
        driver.click("copyChart");
        QCOMPARE(QApplication::clipboard()->image().size(), QSize(1200, 600));
    }

    void aReportOpensWithTheFindingAndTheChartOnShow()
    {
        WindowDriver driver({examplePath("cpu-vs-gpu.ulprun")});
        driver.chooseFunction("exp");
        driver.settle();
        driver.dragChart({0.5, 0.5}, {0.6, 0.5});
        driver.settle();
        driver.pickFromMenu("export", "Report");
        driver.pick("reportFormat", "HTML");
        driver.find<QListWidget>("reportContents")
            .findItems("Method", Qt::MatchExactly)
            .front()
            ->setCheckState(Qt::Unchecked);
        waitUntil([&] { return driver.find<QAbstractButton>("saveExport").isEnabled(); });
        VERIFY_SAYS(driver.document("reportPreview"), driver.label("finding"));
        save(driver, "report.html");
        const QString page = contentsOfFile(m_home->path("report.html"));
        QVERIFY(page.indexOf("in view") > 0 && page.indexOf("in view") < page.indexOf("<svg") &&
                page.indexOf("<svg") < page.indexOf("<table"));
        QVERIFY(page.contains(">Devices<") && !page.contains(">Method<"));
    }

    void exportsEveryInputThatDiffers()
    {
        WindowDriver driver({examplePath("cpu-vs-gpu.ulprun")});
        driver.chooseFunction("divide");
        driver.settle();
        driver.pickFromMenu("export", "Every listed input");
        driver.answerFileDialog(m_home->path("inputs.csv"));
        driver.settle();
        QStringList lines = contentsOfFile(m_home->path("inputs.csv")).split('\n', Qt::SkipEmptyParts);
        const qsizetype columns = lines.takeFirst().count(',');
        QVERIFY(lines.size() > 10'000);
        QCOMPARE(static_cast<std::size_t>(lines.size()), driver.list().differing);
        QVERIFY(std::ranges::all_of(
            lines, [&](const QString& line) { return line.count(',') == columns && !line.contains(' '); }));
    }

    void replacesAFileOnlyWhenToldTo()
    {
        writeTextFile(m_home->path("mine.ulprun"), "mine");
        WindowDriver driver({examplePath("truncation.ulprun")});
        driver.pickFromMenu("export", "Save run as");
        driver.answerFileDialog(m_home->path("mine.ulprun"));
        driver.settle();
        QCOMPARE(contentsOfFile(m_home->path("mine.ulprun")), "mine");
        driver.find<QMessageBox>().button(QMessageBox::Yes)->click();
        driver.settle();
        QCOMPARE(loadRun(m_home->path("mine.ulprun").toStdString()).answers.size(), 1U);
    }
};

REGISTER_TEST(ExportDialogTest)
#include "export_dialog_test.moc"
