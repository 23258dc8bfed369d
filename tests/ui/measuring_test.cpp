#include <QTest>

#include "core/records/run/request.h"
#include "core/results/store/run_file.h"
#include "tests/support/registry.h"
#include "tests/ui/window_driver.h"
#include "ui/setup/device_dialog.h"
#include "ui/setup/option_picker.h"
#include "ui/state/places.h"
#include "ui/widgets/text.h"

#include <QAbstractButton>
#include <QClipboard>
#include <QGuiApplication>
#include <QImage>
#include <QListWidget>
#include <QMenu>
#include <QMessageBox>
#include <QProcess>
#include <QSpinBox>
#include <QTextBrowser>
#include <QTreeWidget>

using namespace ulpscope;
using namespace ulpscope::testing;

/// The real window, measuring on PoCL.
class MeasuringTest : public QObject {
    Q_OBJECT

    TemporaryHome m_home;
    std::optional<WindowDriver> m_driver;

    /// Opens a run, so that the window does not begin to measure by itself.
    void openIdle()
    {
        m_driver.emplace(examplePath("cpu-vs-gpu.ulprun"));
        m_driver->settle();
        tick(m_driver->find<QListWidget>("devices"), "C library", false);
        m_driver->click("noOptions");
    }

    void measure(const QString& group, const QString& probe, const QString& range = {})
    {
        m_driver->click("noProbes");
        const auto& tree = m_driver->find<QTreeWidget>("probes");
        for (QTreeWidgetItem* item : tree.findItems(probe, Qt::MatchExactly | Qt::MatchRecursive)) {
            item->setCheckState(0, item->parent()->text(0).startsWith(group) ? Qt::Checked : Qt::Unchecked);
        }
        m_driver->type("range", range);
        waitUntil([&] { return m_driver->label("planSummary").startsWith("1 probe"); });
        m_driver->click("measure");
        m_driver->settle();
    }

    QString caption() { return ui::qt(m_driver->chart().caption); }

private Q_SLOTS:
    void init() { m_home.keepOnlyDrivers({"pocl.icd"}); }
    void cleanup() { m_driver.reset(); }

    void firstStartMeasuresAndTheNextReopens()
    {
        ui::recordingFolder().removeRecursively();
        m_driver.emplace();
        waitUntil([&] { return m_driver->window().explorer().chart() != nullptr; });
        QCOMPARE(m_driver->run().plan.cells().size(), std::size_t{8 * 9 + 8});
        m_driver->click("cancel");
        m_driver->settle();
        const std::size_t kept = m_driver->run().cells.size();
        const std::string started = m_driver->run().started;

        m_driver.emplace();
        m_driver->settle();
        QCOMPARE(m_driver->run().cells.size(), kept);
        QCOMPARE(m_driver->run().started, started);
    }

    void offersWhatAKilledWindowHadFinished()
    {
        ui::recordingFolder().removeRecursively();
        QProcess window;
        window.start(QString(ULPSCOPE_PROGRAM_DIR) + "/ulpscope", {});
        std::size_t finished = 0;
        waitUntil([&] {
            finished = !ui::recordedRuns().empty() ? lastRecording().cells.size() : 0;
            return finished > 0;
        });
        window.kill();
        QVERIFY(window.waitForFinished());

        m_driver.emplace();
        waitUntil([&] { return m_driver->find<QWidget>("resume").isEnabled(); });
        VERIFY_SAYS(m_driver->label("unfinished"), "of its 80 cells");
        QVERIFY(m_driver->run().cells.size() >= finished);
        const std::size_t kept = m_driver->run().cells.size();
        m_driver->click("resume");
        waitUntil([&] { return m_driver->run().cells.size() > kept; });
        m_driver->click("cancel");
        m_driver->settle();
        QCOMPARE(lastRecording().cells.size(), m_driver->run().cells.size());
    }

    void resumesOnlyWhatIsLeftAndLeavesTheUsersFile()
    {
        openIdle();
        measure("Quick", "exp");
        Run run = m_driver->run();
        const CellKey lost = run.plan.cells().front();
        run.cells.erase(lost);
        const Fingerprint results = m_driver->run().find(lost)->figures->fingerprint;
        const auto open = [&] {
            saveRun(run, m_home.path("half.ulprun").toStdString());
            m_driver->window().session().open(m_home.path("half.ulprun"));
        };
        open();
        waitUntil([&] { return m_driver->find<QWidget>("resume").isEnabled(); });
        const std::shared_ptr<const Cell> kept = m_driver->run().cells.begin()->second;
        m_driver->click("resume");
        m_driver->settle();
        QVERIFY(m_driver->run().find(lost)->figures->fingerprint == results);
        QCOMPARE(m_driver->run().find(kept->key), kept.get());
        QCOMPARE(loadRun(m_home.path("half.ulprun").toStdString()).cells.size(), std::size_t{1});
        QCOMPARE(lastRecording().cells.size(), std::size_t{2});

        run.plan.devices.front().driverVersion = "0.1";
        open();
        waitUntil([&] { return m_driver->label("unfinished").contains("its driver was 0.1"); });
        QVERIFY(!m_driver->find<QWidget>("resume").isEnabled());
    }

    void aSecondWindowRecordsElsewhere()
    {
        openIdle();
        measure("Quick", "exp");
        WindowDriver second;
        second.settle();
        QCOMPARE(second.run().started, m_driver->run().started);
        second.window().session().measure(planFor({.entries = suiteNamed("quick").entries, .devices = {hostDevice()}}));
        second.settle();
        QCOMPARE(loadRun(m_driver->window().session().recording().toStdString()).cells.size(), std::size_t{2});
        QCOMPARE(lastRecording().cells.size(), std::size_t{8});
    }

    void goesFromChoosingDevicesToAnExportedChart()
    {
        openIdle();
        measure("Quick", "gelu");
        QCOMPARE(m_driver->run().plan.devices.back().api, Api::Host); // One device gets the control beside it.
        QCOMPARE(m_driver->cell("gelu", "PoCL").data().toString(), "✓ 1.0e-5");
        m_driver->clickCell(m_driver->cell("gelu", "PoCL"));
        m_driver->click("compare");
        m_driver->settle();
        QCOMPARE(m_driver->chart().metric, Metric::Scaled);
        const double peak = std::ranges::max(m_driver->chart().panels[0].series[0].points, {}, &Point::value).value;
        QVERIFY(std::fabs(peak / 1.03e-5 - 1) < 0.01);

        m_driver->saveThrough("exportChart", m_home.path("gelu.png"));
        const QImage picture(m_home.path("gelu.png"));
        QCOMPARE(picture.size(), QSize(1800, 1050));
        QVERIFY(picture.text("Title").startsWith("gelu") && picture.text("Title").contains("PoCL CPU and C library"));
        m_driver->find<QMenu>("chartSizes").actions().front()->trigger();
        m_driver->saveThrough("exportChart", m_home.path("column.png"));
        QCOMPARE(QImage(m_home.path("column.png")).size(), QSize(1080, 750));

        m_driver->saveThrough("saveRun", m_home.path("gelu.ulprun"));
        QCOMPARE(loadRun(m_home.path("gelu.ulprun").toStdString()).cells.size(), std::size_t{2});
    }

    void zoomMeasuresDownToNeighbouringFloats()
    {
        openIdle();
        measure("Quick", "exp");
        const double scale = m_driver->chart().chartData->traces[0].assessment->scale();
        for (int step = 0; step < 4; ++step) {
            m_driver->dragChart({0.70, 0.5}, {0.74, 0.5});
            m_driver->settle();
        }
        const Trace& trace = m_driver->chart().chartData->traces[0];
        QCOMPARE(trace.assessment->scale(), scale);
        QVERIFY(trace.size() > 50 && trace.size() < 500);
        for (std::size_t i = 1; i < trace.size(); ++i) {
            QVERIFY(trace.inputs()[0][i].value() ==
                    std::nextafter(static_cast<float>(trace.inputs()[0][i - 1].value()), 8.0F));
        }

        m_driver->type("jump", "1");
        m_driver->settle();
        QCOMPARE(m_driver->list().rows.front().exact.front(), "2.7182818284590452354");
    }

    void twoArgumentsGetAHeatMapThatZoomsAndDrills()
    {
        openIdle();
        measure("Trig", "atan2", "x=0:4 y=10:20");
        QCOMPARE(m_driver->chart().form, Form::HeatMap);
        const bool isXAcross = m_driver->chart().panels[0].across->inputName() == "x";
        m_driver->dragChart({0, 0}, {0.5, 0.5});
        m_driver->settle();
        m_driver->click("agreeing");
        m_driver->clickChart({0.5, 0.5});
        m_driver->settle();
        QVERIFY(!m_driver->list().rows.empty());
        for (const InputRow& row : m_driver->list().rows) {
            QVERIFY(std::fabs(row.inputs[isXAcross ? 0 : 1].value() - 1) < 0.3);
            QVERIFY(std::fabs(row.inputs[isXAcross ? 1 : 0].value() - 12.5) < 0.6);
        }
    }

    void sweepsEveryFloatCountsExactlyAndGoesBack()
    {
        openIdle();
        m_driver->find<QSpinBox>("count").setValue(1000);
        measure("Quick", "exp", "1:2");
        m_driver->click("everyFloat");
        m_driver->settle();
        QVERIFY2(caption().contains("an estimate"), qPrintable(caption()));
        m_driver->click("countExactly");
        m_driver->settle();
        QVERIFY2(caption().contains("of 8,388,609 inputs"), qPrintable(caption())); // 2^23 steps, and both ends.
        QVERIFY(!caption().contains("estimate"));

        m_driver->click("back");
        m_driver->settle();
        QVERIFY(caption().contains("1,000 sampled inputs"));
        m_driver->find<QSpinBox>("searchSeconds").setValue(1);
        m_driver->click("search");
        m_driver->settle();
        QCOMPARE(m_driver->run().cells.begin()->second->figures->coverage, Coverage::Searched);
    }

    void aCancelledSweepKeepsItsChart()
    {
        openIdle();
        measure("Quick", "tanh");
        m_driver->click("everyFloat");
        waitUntil([&] { return m_driver->window().explorer().chart() != nullptr; });
        m_driver->click("cancel");
        m_driver->settle();
        QVERIFY2(caption().contains("Partial"), qPrintable(caption()));
        QCOMPARE(m_driver->run().cells.begin()->second->figures->coverage, Coverage::Partial);
    }

    void aSweepThatWasCutShortComesBackAboveItsRun()
    {
        openIdle();
        measure("Quick", "tanh");
        m_driver->click("everyFloat");
        waitUntil([&] { return m_driver->window().explorer().chart() != nullptr; });
        m_driver.emplace();
        waitUntil([&] { return m_driver->find<QWidget>("resume").isEnabled(); });
        QCOMPARE(m_driver->run().plan.effort, Effort::Exhaustive);
        m_driver->click("back");
        m_driver->settle();
        QCOMPARE(m_driver->run().plan.effort, Effort::Sample);
        QCOMPARE(m_driver->run().cells.size(), std::size_t{2});
    }

    void keepsEveryRunWithItsAnswersUntilItIsDeleted()
    {
        ui::recordingFolder().removeRecursively();
        openIdle();
        measure("Quick", "exp");
        m_driver->click("explainRow");
        m_driver->settle();
        for (const char* probe : {"tanh", "gelu", "tanh"}) {
            measure("Quick", probe);
        }
        QCOMPARE(ui::recordedRuns().size(), std::size_t{4});
        const Run first = loadRun(ui::recordedRuns().back().path.toStdString());
        QCOMPARE(first.plan.probes.front().name, "exp");
        QCOMPARE(first.explanations.size(), std::size_t{1});

        m_driver->find<QAction>("deleteRun").trigger();
        m_driver->find<QMessageBox>("deleteQuestion").button(QMessageBox::Yes)->click();
        QCOMPARE(ui::recordedRuns().size(), std::size_t{3});
        QCOMPARE(lastRecording().plan.probes.front().name, "gelu");
    }

    void chartsAConversionsResults()
    {
        openIdle();
        measure("Floating to uchar", "convert_uchar");
        QCOMPARE(m_driver->cell("convert_uchar", "PoCL").data().toString().left(1), "✓");
        m_driver->clickCell(m_driver->cell("convert_uchar", "PoCL"));
        m_driver->settle();
        QCOMPARE(m_driver->chart().form, Form::Results);
        VERIFY_SAYS(caption(), "The portable spelling is convert_uchar_sat.");

        m_driver->dragChart({0.45, 0.5}, {0.46, 0.5});
        m_driver->settle();
        const Trace& trace = m_driver->chart().chartData->traces.front();
        const std::vector<Point>& points = m_driver->chart().panels.front().series.front().points;
        QVERIFY(trace.size() > 20'000 && points.size() > 500);
        for (const Point& point : points) {
            QCOMPARE(point.value, static_cast<double>(std::trunc(trace.inputs()[0][point.sample].value())));
        }
    }

    void showsImagesAndTheirKernels()
    {
        openIdle();
        measure("Doubles in images", "double-as-type");
        QCOMPARE(m_driver->cell("double-as-type", "PoCL").data().toString(), "✓ intact");
        m_driver->turnTo("Images");
        VERIFY_SAYS(m_driver->document("imageTables"), "UNSIGNED_INT32");
        m_driver->click("copyKernel");
        VERIFY_SAYS(QGuiApplication::clipboard()->text(), "as_double2");
    }

    void saysNothingOfCudaWhereThereIsNone()
    {
        openIdle();
        if (m_driver->window().session().hasCuda()) {
            QSKIP("This machine has CUDA.");
        }
        m_driver->click("newOptionSet");
        for (const char* list : {"optionSets", "flags"}) {
            for (const QListWidgetItem* row : m_driver->find<QListWidget>(list).findItems("CUDA", Qt::MatchContains)) {
                QVERIFY2(row->isHidden(), qPrintable(row->text()));
            }
        }
    }

    void keepsOwnOptionSets()
    {
        openIdle();
        m_driver->click("newOptionSet");
        auto& flags = m_driver->find<QListWidget>("flags");
        tick(flags, "-cl-opt-disable");
        tick(flags, "fp-contract-off");
        qobject_cast<QDialog*>(flags.window())->accept();
        openIdle();
        QVERIFY(m_driver->find<QListWidget>("optionSets").item(9)->text().endsWith("-cl-opt-disable fp-contract-off"));

        // CUDA's sets go before the user's own, and are not stored among them.
        auto& picker = m_driver->find<ui::OptionPicker>();
        auto& sets = m_driver->find<QListWidget>("optionSets");
        picker.offerCuda();
        tick(sets, "CUDA fast math");
        QCOMPARE(picker.optionSets().back().text(), "--use_fast_math");
        QCOMPARE(picker.offeredSets().back().text(), "-cl-opt-disable fp-contract-off");
        sets.setCurrentRow(sets.count() - 1);
        m_driver->click("removeOptionSet");
        QVERIFY(ui::settings().value("options/own-sets").toStringList().isEmpty());
    }

    void namesABadRange()
    {
        openIdle();
        m_driver->type("range", "2 : 1");
        waitUntil([&] { return m_driver->label("planSummary").contains("its low end is above its high end"); });
        QVERIFY(!m_driver->find<QWidget>("measure").isEnabled());
    }

    void listsAFailedDriverAndDescribesTheOthers()
    {
        QFile icd(m_home.path("vendors/missing.icd"));
        QVERIFY(icd.open(QIODevice::WriteOnly));
        icd.write("libulpscope-missing.so\n");
        icd.close();
        openIdle();
        QCOMPARE(
            m_driver->find<QListWidget>("devices").findItems("libulpscope-missing.so: ", Qt::MatchStartsWith).size(),
            1);
        m_driver->click("deviceDetails");
        const auto* text = m_driver->find<ui::DeviceDialog>().findChild<QTextBrowser*>();
        QVERIFY(text->toPlainText().contains("Portable Computing Language"));
        waitUntil([&] { return text->toPlainText().contains("Claimed"); });
    }
};

REGISTER_TEST(MeasuringTest)
#include "measuring_test.moc"
