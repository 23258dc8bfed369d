#include "core/records/run/recording.h"
#include "core/results/store/run_file.h"
#include "tests/support/registry.h"
#include "tests/ui/window_driver.h"
#include "ui/kernel/kernel_view.h"
#include "ui/recording/record_dialog.h"

#include <QAbstractButton>
#include <QAbstractItemModelTester>
#include <QLineEdit>
#include <QPlainTextEdit>
#include <QTreeView>

using namespace ulpscope;
using namespace ulpscope::testing;

class RecordingTest : public QObject {
    Q_OBJECT

    std::optional<TemporaryHome> m_home;

    static void record(WindowDriver& driver, const QString& command, const QString& environment)
    {
        driver.click("recordProgram");
        driver.find<QLineEdit>("command").setText(command);
        driver.find<QLineEdit>("folder").setText(ULPSCOPE_SOURCE_DIR "/tests/recorded");
        driver.find<QLineEdit>("environment").setText(environment);
        driver.click("record");
        waitUntil([&] {
            return std::ranges::none_of(driver.window().findChildren<ui::RecordDialog*>(), &ui::RecordDialog::isBusy);
        });
        driver.settle();
    }

private slots:
    void init()
    {
        m_home.emplace();
        m_home->keepOnlyDrivers({"pocl.icd", "rusticl.icd"});
    }

    void showsTheOutputOfAProgramThatLaunchesNothing()
    {
        WindowDriver driver;
        record(driver, "sh -c 'echo \"$GREETING\" from $(basename $PWD)'", "GREETING='<b>good day'");
        QCOMPARE(driver.find<QPlainTextEdit>("programOutput").toPlainText(), "<b>good day from recorded\n");
        VERIFY_SAYS(driver.label("recordRemark"), "sh ");
        QVERIFY(driver.window().tabs().all().empty());
        QVERIFY(ui::savedWorks().empty());
        VERIFY_ACCESSIBLE(driver.find<ui::RecordDialog>());
    }

    void recordsReplaysAndRanksAProgram()
    {
        const QString many = m_home->path("many.ulprun");
        WindowDriver driver;
        record(driver, '"' + QCoreApplication::applicationDirPath() + "/ulpscope-client\" photo",
               "CLIENT_PLATFORM=Portable");
        const QAbstractItemModel& model = *driver.find<QTreeView>("launches").model();
        QCOMPARE(model.rowCount(), 4);
        // Its variance cancels, and only one of the drivers fuses.
        VERIFY_SAYS(model.index(0, 0).data().toString(), "local_contrast");
        QCOMPARE(driver.tab().kernel()->session().measured()->launch.kernel, "local_contrast");
        VERIFY_SAYS(driver.label("headline"), "Line");
        QCOMPARE(driver.tab().kernel()->explorer().chart()->form, Form::HeatMap);
        const QAbstractItemModelTester tester(driver.find<QTreeView>("launches").model());

        Run run = loadRun(driver.tab().work().state().runPath().toStdString());
        QCOMPARE(run.answersOf<Blame>().size(), driver.run().answersOf<Blame>().size());
        Launches launches = *recordingIn(run);
        Recording recording = *launches.recording;
        recording.distinct.push_back(recording[0]);
        recording.distinct.back().omission = Omission::AfterFirst;
        recording.order.resize(100'000, static_cast<std::uint32_t>(recording.distinct.size() - 1));
        launches.recording = std::make_shared<const Recording>(recording);
        run.answers = {std::make_shared<const Launches>(launches)};
        saveRun(run, many.toStdString());
        driver.window().openFiles({many});
        driver.settle();
        VERIFY_SAYS(driver.label("launchSummary"), "100,000 launches");
        driver.tab().kernel()->session().select({0, 99'999});
        driver.settle();
        QCOMPARE(driver.label("headline"), "Launch 99999 of decode has no data");
        QCOMPARE(driver.find<QTreeView>("launches").currentIndex().data(), "Launch 99999");
    }
};

REGISTER_TEST(RecordingTest)
#include "recording_test.moc"
