#include "core/results/store/run_file.h"
#include "tests/support/registry.h"
#include "tests/ui/window_driver.h"
#include "ui/code/editor.h"
#include "ui/widgets/places.h"
#include "ui/widgets/text.h"

#include <QAbstractButton>
#include <QComboBox>
#include <QProcess>
#include <QTest>
#include <QTreeWidget>

using namespace ulpscope;
using namespace ulpscope::testing;

/// What outlasts the window, and what earlier releases left.
class SavedWorkTest : public QObject {
    Q_OBJECT

    std::optional<TemporaryHome> m_home;

    static QStringList titlesOf(WindowDriver& driver)
    {
        QStringList titles;
        for (ui::WorkTab* tab : driver.window().tabs().all()) {
            titles << tab->work().state().title;
        }
        return titles;
    }

private Q_SLOTS:
    void init() { m_home.emplace().keepOnlyDrivers({"pocl.icd"}); }

    void tabsComeBackAsTheyWereLeft()
    {
        {
            WindowDriver driver;
            driver.runFormula("exp(x)", {{"x", "1:2"}});
            driver.pick("flagsA", "-cl-mad-enable");
            driver.settle();
            driver.click("newTab");
            driver.settle();
            driver.write("x + ("); // It need not parse.
        }
        WindowDriver driver;
        QCOMPARE(driver.find<ui::Editor>("source").text(), "x + (");
        driver.window().tabs().step(-1);
        driver.settle();
        QCOMPARE(driver.tab().work().state().title, "exp(x)");
        QCOMPARE(driver.find<QComboBox>("flagsA").currentText(), "-cl-mad-enable");
        QVERIFY(driver.chart().chartData->isComparison());
        VERIFY_SAYS(driver.find<QAbstractButton>("chooseInputs").text(), "x from 1 to 2");
    }

    void killingTheProgramLosesNoTab()
    {
        ui::settings().clear();
        writeTextFile(m_home->path("line.cl"), "x * 7");
        QProcess program;
        program.start(QString(ULPSCOPE_PROGRAM_DIR) + "/ulpscope",
                      {m_home->path("line.cl"), examplePath("truncation.ulprun")});
        waitUntil([] {
            return std::ranges::any_of(
                ui::savedWorks(), [](const ui::SavedWork& work) { return work.summary.startsWith("8 functions"); });
        });
        program.kill();
        QVERIFY(program.waitForFinished(-1));

        WindowDriver driver;
        QCOMPARE(titlesOf(driver), (QStringList{"Math functions", "line.cl", "truncation"}));
        VERIFY_SAYS(driver.label("finding"), "5.2 is not a float");
        driver.window().tabs().showQuickCheck();
        QVERIFY(driver.run().cells.size() >= 8);
    }

    void measuringInAnOpenedRunLeavesItsFileAlone()
    {
        const QString path = m_home->path("mine.ulprun");
        QFile::copy(examplePath("normalisation.ulprun"), path);
        const QString before = contentsOfFile(path);
        {
            WindowDriver driver({path});
            driver.pick("deviceB", "Strict");
            driver.settle();
        }
        QCOMPARE(contentsOfFile(path), before);
        QFile::remove(path);
        WindowDriver driver;
        QCOMPARE(driver.run().cells.size(), 5U);
        QCOMPARE(driver.run().answers.size(), 3U);
    }

    void closedWorkStaysOnHomeUntilItIsDeleted()
    {
        {
            WindowDriver driver;
            driver.runFormula("x * 3");
            driver.window().tabs().closeCurrent();
            driver.settle();
            auto& list = driver.find<QTreeWidget>("savedWork");
            const auto deleteFirst = [&] {
                list.setCurrentItem(list.topLevelItem(0));
                list.actions().front()->trigger();
                driver.settle();
            };
            QCOMPARE(list.topLevelItem(0)->text(1), "1 function on 2 devices");
            deleteFirst();
            QCOMPARE(list.topLevelItemCount(), 0);
            driver.click("undoDelete");
            driver.settle();
            QCOMPARE(list.topLevelItemCount(), 1);
            deleteFirst();
        }
        const WindowDriver again;
        QCOMPARE(ui::workFolder().entryList(QDir::Files), QStringList());
    }

    void aSecondWindowWorksOnACopy()
    {
        WindowDriver first;
        first.runFormula("x * 3");
        WindowDriver second;
        QCOMPARE(titlesOf(second), QStringList());
        second.click("newTab");
        QVERIFY(ui::settings().value("work/open").toStringList().contains(first.tab().work().state().id));
        second.window().tabs().openSaved(first.tab().work().state().id);
        second.settle();
        QVERIFY(second.tab().work().state().id != first.tab().work().state().id);
        QCOMPARE(second.run().cells.size(), first.run().cells.size());
    }

    void carriesOverWhatTheReleasedVersionKept()
    {
        QDir().mkpath(m_home->path("data/ulpscope"));
        const QString fixtures = QString(ULPSCOPE_SOURCE_DIR) + "/tests/data/";
        QVERIFY(QFile::copy(fixtures + "format-2.ulprun", m_home->path("data/ulpscope/last.ulprun")));
        QVERIFY(QFile::copy(fixtures + "format-1.ulprun", m_home->path("data/ulpscope/last.ulprun~")));
        QSettings stored = ui::settings();
        stored.setValue("options/own-sets", QStringList{"-cl-opt-disable"});
        stored.setValue("window-1/theme", "dark");
        stored.setValue("formulas-1/size", 1);
        stored.setValue("formulas-1/1/text", "hypot(a, b)");
        stored.setValue("formulas-1/1/type", "double");
        stored.setValue("formulas-1/1/ranges", QStringList{"a=1:2", "b=3"});

        WindowDriver driver;
        QVERIFY(driver.find<QAction>("dark").isChecked());
        std::multiset<std::size_t> cellCounts;
        for (const ui::SavedWork& work : ui::savedWorks()) {
            driver.window().tabs().openSaved(work.id);
            driver.settle();
            cellCounts.insert(driver.run().cells.size());
            if (work.showsCode) {
                QVERIFY(driver.find<QComboBox>("flagsA").findText("-cl-opt-disable") > 0);
                const Probe probe = driver.comparison().request().plan().probes.front();
                QVERIFY(probe.formula.type == ScalarType::Double && probe.inputs.ranges.at("a").text() == "1:2" &&
                        probe.inputs.ranges.at("b").text() == "3:3");
            }
        }
        const auto cellsIn = [&](const char* name) { return loadRun((fixtures + name).toStdString()).cells.size(); };
        QVERIFY(cellCounts == std::multiset({std::size_t{0}, cellsIn("format-1.ulprun"), cellsIn("format-2.ulprun")}));
        ui::tidySavedWork();
        QCOMPARE(ui::savedWorks().size(), 3U);
    }

    void bearsWithDamagedFiles()
    {
        ui::workFolder().mkpath(".");
        writeTextFile(ui::workFolder().filePath("odd.ini"),
                      "title=Odd\nanswer=9\nefforts=x\n[function]\nprobe=77\nwidth=5\n[a]\ndevice=gone\nflags='\n[code]"
                      "\ntext=x*3\ntype=int\n");
        ui::settings().setValue("work/open", QStringList{"missing", "odd"});
        ui::settings().setValue("work/current", "odd");
        ui::settings().setValue("window-1/geometry", "nonsense");
        WindowDriver driver;
        QCOMPARE(titlesOf(driver), QStringList{"Odd"});
        driver.click("run");
        driver.settle();
        VERIFY_SAYS(driver.label("finding"), "the same bits");
    }
};

REGISTER_TEST(SavedWorkTest)
#include "saved_work_test.moc"
