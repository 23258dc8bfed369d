#include <QTest>

#include "core/results/store/run_file.h"
#include "tests/support/registry.h"
#include "tests/ui/window_driver.h"
#include "ui/plot/still_chart.h"
#include "ui/matrix/matrix_view.h"
#include "ui/setup/device_dialog.h"
#include "ui/state/examples.h"
#include "ui/state/places.h"
#include "ui/widgets/text.h"
#include "ui/widgets/theme.h"
#include "ui/window/result_panes.h"

#include <QAbstractButton>
#include <QAbstractItemModelTester>
#include <QAction>
#include <QApplication>
#include <QComboBox>
#include <QDropEvent>
#include <QLabel>
#include <QLineEdit>
#include <QMessageBox>
#include <QMimeData>
#include <QTabWidget>
#include <QTextBrowser>
#include <QToolTip>

using namespace ulpscope;
using namespace ulpscope::testing;

namespace {

QString toolTipOf(QWidget& widget, QPoint point)
{
    QHelpEvent request(QEvent::ToolTip, point, widget.mapToGlobal(point));
    QCoreApplication::sendEvent(&widget, &request);
    return QToolTip::text();
}

} // namespace

/// The start page, the keyboard, what is remembered, and several runs at once; on a machine that has no driver.
class DailyUseTest : public QObject {
    Q_OBJECT

    TemporaryHome m_home;
    std::optional<WindowDriver> m_driver;

    void start(const QString& path)
    {
        m_driver.emplace(path);
        m_driver->window().activateWindow();
        m_driver->settle();
    }

    void press(Qt::Key key, Qt::KeyboardModifiers modifiers = {})
    {
        QTest::keyClick(QApplication::focusWidget(), key, modifiers);
        m_driver->settle();
    }

    void answer(const QString& question, QMessageBox::StandardButton button)
    {
        m_driver->find<QMessageBox>(question).button(button)->click();
        QCoreApplication::sendPostedEvents(nullptr, QEvent::DeferredDelete);
        m_driver->settle();
    }

    /// The example after a driver update that moved one result of exp on PoCL by 50 floats. Returns its input.
    float saveUpdatedRun(const QString& path)
    {
        constexpr int sample = 123456;
        Run run = loadRun(examplePath("cpu-vs-gpu.ulprun").toStdString());
        Device& device = *std::ranges::find(run.plan.devices, "PoCL CPU", &Device::label);
        device.driverVersion = "99";
        const ProbeId probe(std::ranges::find(run.plan.probes, "exp", &Probe::name) - run.plan.probes.begin());
        Cell cell = *run.find({probe, Width(1), device.id, {}});
        const Column before = cell.results.values.front().unpack();
        Column after(ScalarType::Float);
        for (std::size_t i = 0; i < before.size(); ++i) {
            after.append({ScalarType::Float, Bits(before[i].bits().value + (i == sample ? 50 : 0))});
        }
        cell.results.values = {PackedColumn(after)};
        run.put(std::move(cell));
        saveRun(run, path.toStdString());
        return -8.0F + 16.0F * sample / 199999.0F;
    }

private Q_SLOTS:
    void initTestCase() { m_home.keepOnlyDrivers({}); }

    void init()
    {
        ui::settings().clear();
        start(examplePath("cpu-vs-gpu.ulprun"));
    }

    void cleanup()
    {
        m_driver.reset();
        ui::applyTheme(ui::Theme::System);
    }

    void firstStartOffersQuestionsBesideThisMachinesChart()
    {
        m_driver.emplace();
        m_driver->window().keepState();
        waitUntil([&] { return m_driver->find<ui::StillChart>("startChart").chart() != nullptr; });
        m_driver->settle();
        QCOMPARE(m_driver->currentPage(), "Start");
        VERIFY_SAYS(m_driver->label("startFinding"), "C library");
        QCOMPARE(m_driver->find<QListWidget>("recentRuns").item(0)->text(), "Run: quick suite");

        auto& questions = m_driver->find<QListWidget>("examples");
        QCOMPARE(questions.count(), std::ssize(ui::examples));
        questions.setCurrentItem(questions.findItems("5.2", Qt::MatchContains).at(0));
        QTest::keyClick(&questions, Qt::Key_Return);
        m_driver->settle();
        VERIFY_SAYS(m_driver->document("explainDocument"), "5.2 is not a float");
    }

    void saysWhyTheLastRunCannotBeBroughtBack()
    {
        m_driver.reset();
        ui::recordingFolder().removeRecursively();
        ui::recordingFolder().mkpath(".");
        const QString last = ui::recordingFolder().filePath("last.ulprun");
        QVERIFY(QFile::copy(examplePath("cpu-vs-gpu.ulprun"), last));
        QVERIFY(QFile::resize(last, 20000));
        start({});
        VERIFY_SAYS(m_driver->window().findChildren<QMessageBox*>().at(0)->text(), "last.ulprun is damaged");
        QCOMPARE(QFileInfo(last).size(), 20000);
        QVERIFY(!m_driver->run().cells.empty());
        QCOMPARE(lastRecording().cells.size(), m_driver->run().cells.size());
    }

    void everyControlHasANameAndIsReachedByTab()
    {
        saveUpdatedRun(m_home.path("new.ulprun"));
        m_driver->window().session().openTogether({examplePath("cpu-vs-gpu.ulprun"), m_home.path("new.ulprun")});
        m_driver->settle();
        m_driver->window().session().openBeside(
            {examplePath("normalisation.ulprun"), examplePath("conversions-and-images.ulprun")});
        m_driver->settle();
        m_driver->write("formulaText", "x * y");
        auto& settings = *m_driver->find<QWidget>("measure").parentWidget()->findChild<QTabWidget*>();
        auto& pages = m_driver->find<QTabWidget>("workspace");
        for (int page = 0; page < pages.count(); ++page) {
            QVERIFY(pages.isTabVisible(page));
            pages.setCurrentIndex(page);
            settings.setCurrentIndex(page % settings.count());
            m_driver->settle();
            VERIFY_ACCESSIBLE(m_driver->window());
        }
        QVERIFY(m_driver->find<QWidget>("changes").isVisible());
        for (const char* opener : {"deviceDetails", "newOptionSet", "termsButton", "reportButton"}) {
            m_driver->click(opener);
            auto& dialog = m_driver->find<QDialog>();
            VERIFY_ACCESSIBLE(dialog);
            delete &dialog;
        }
    }

    void goesFromTheMatrixToAnExplanationByKeyboard()
    {
        ui::Explorer& explorer = m_driver->window().explorer();
        press(Qt::Key_F, Qt::ControlModifier);
        QTest::keyClicks(QApplication::focusWidget(), "exp");
        press(Qt::Key_Return);
        press(Qt::Key_Right);
        press(Qt::Key_Return);
        QCOMPARE(m_driver->chart().panels.size(), m_driver->run().plan.devices.size());
        VERIFY_SAYS(ui::qt(m_driver->chart().title), "exp on");

        auto& chart = m_driver->find<ui::ChartView>();
        while (QApplication::focusWidget() != &chart) {
            press(Qt::Key_Tab);
        }
        press(Qt::Key_Right, Qt::ShiftModifier); // To six tenths of the way from -8 to 8.
        waitUntil([&] { return chart.hoverText().startsWith("x = 1."); });
        press(Qt::Key_Plus);
        const Range view = m_driver->chart().panels[0].across->range();
        QVERIFY(std::fabs(view.low.value() + 0.8) < 0.01 && std::fabs(view.high.value() - 3.2) < 0.01);
        press(Qt::Key_Return);
        QVERIFY(std::fabs(m_driver->list().rows.at(0).inputs[0].value() - 1.6) < 0.3);

        while (QApplication::focusWidget()->objectName() != "inputs") {
            press(Qt::Key_Tab);
        }
        press(Qt::Key_Return);
        QCOMPARE(m_driver->currentPage(), "Explain");
        QCOMPARE(m_driver->run().explanations.size(), std::size_t{1});
        press(Qt::Key_1, Qt::ControlModifier);
        press(Qt::Key_0, Qt::ControlModifier);
        QVERIFY(!explorer.isZoomed());
        press(Qt::Key_I, Qt::ControlModifier);
        QCOMPARE(m_driver->find<ui::DeviceDialog>().windowTitle(), ui::qt(m_driver->run().plan.devices[0].label));
    }

    void remembersLayoutChoicesAndFiles()
    {
        const QString copy = m_home.path("mine.ulprun");
        m_driver->window().keepState();
        m_driver->saveThrough("saveRun", copy);
        m_driver->window().resize(780, 560);
        m_driver->click("worstFirst");
        m_driver->click("noOptions");
        m_driver->click("probes in double");
        m_driver->type("range", "0:1");
        m_driver->pick("effort", "Search for the worst");
        tick(m_driver->find<QListWidget>("devices"), "C library", false);
        m_driver->find<QAction>("dark").trigger();
        const int height = m_driver->window().height();
        m_driver->window().close();
        ui::applyTheme(ui::Theme::System);

        start(copy);
        m_driver->window().keepState();
        m_driver->settle();
        QCOMPARE(m_driver->window().height(), height);
        QVERIFY(QApplication::palette().base().color().lightness() < 64);
        QCOMPARE(m_driver->find<ui::MatrixView>().model()->headerData(0, Qt::Vertical).toString(), "log · scaled");
        tick(m_driver->find<QListWidget>("devices"), "C library");
        waitUntil([&] { return m_driver->label("planSummary").contains("16 probes, 1 option set"); });
        VERIFY_SAYS(m_driver->label("planSummary"), "Inputs: 0:1; search for the worst.");
        QCOMPARE(m_driver->find<QListWidget>("recentRuns").findItems("mine.ulprun", Qt::MatchExactly).size(), 1);
    }

    void bearsWithDamagedSettings()
    {
        for (const char* key : {"geometry", "theme", "page", "effort", "result-panes", "formula", "count"}) {
            ui::settings().setValue(QString("window-1/") + key, "-7");
        }
        m_driver->window().keepState();
        m_driver->settle();
        QCOMPARE(m_driver->currentPage(), "Start");
        QCOMPARE(m_driver->find<QComboBox>("effort").currentIndex(), 0);
    }

    void aDarkThemeReachesWhatIsAlreadyOnShow()
    {
        m_driver->find<QAction>("dark").trigger();
        m_driver->settle();
        const QImage picture = m_driver->window().grab().toImage();
        const auto lightnessAt = [&](const QWidget& widget, QPoint point) {
            return picture.pixelColor(widget.mapTo(&m_driver->window(), point)).lightness();
        };
        QVERIFY(lightnessAt(m_driver->find<ui::ChartView>(), {1, 1}) < 80);
        QVERIFY(lightnessAt(*m_driver->find<QLabel>("headline").parentWidget(), {1, 1}) < 80);
        QVERIFY(m_driver->find<QLabel>("planSummary").palette().windowText().color().lightness() > 150);
        // A differing bit is drawn in reverse, on the colour of the text.
        VERIFY_SAYS(m_driver->find<QTextBrowser>("bitFields").toHtml(),
                    "background-color:" + QApplication::palette().text().color().name());
    }

    void termsExplainThemselves()
    {
        const QString onHeadline = toolTipOf(m_driver->find<QLabel>("headline"), {5, 5});
        VERIFY_SAYS(onHeadline, "<b>scaled error</b>");
        VERIFY_SAYS(onHeadline, "rearrange arithmetic"); // The finding names -cl-unsafe-math-optimizations.
        VERIFY_SAYS(toolTipOf(m_driver->find<ui::ChartView>(), {5, 5}), "unit in the last place");

        m_driver->find<QAction>("truncation.ulprun").trigger();
        m_driver->settle();
        auto& answer = m_driver->find<QTextBrowser>("explainDocument");
        QTextCursor word = answer.document()->find("representation");
        word.setPosition(word.position() - 3);
        VERIFY_SAYS(toolTipOf(*answer.viewport(), answer.cursorRect(word).center()), "holds a neighbour of it");

        m_driver->click("termsButton");
        m_driver->find<QLineEdit>("helpSearch").setText("verdict");
        VERIFY_SAYS(m_driver->document("helpDocument"), "violates:");
        QVERIFY(!m_driver->document("helpDocument").contains("subnormal"));
    }

    void droppedRunsStandSideBySide()
    {
        QMimeData files;
        files.setUrls({QUrl::fromLocalFile(examplePath("cpu-vs-gpu.ulprun")),
                       QUrl::fromLocalFile(examplePath("gelu-legacy-options.ulprun"))});
        QDragEnterEvent enter({5, 5}, Qt::CopyAction | Qt::MoveAction, &files, Qt::LeftButton, Qt::ShiftModifier);
        QDropEvent drop({5, 5}, Qt::CopyAction | Qt::MoveAction, &files, Qt::LeftButton, Qt::ShiftModifier);
        QCoreApplication::sendEvent(&m_driver->window(), &enter);
        QCoreApplication::sendEvent(&m_driver->window(), &drop);
        m_driver->settle();
        QCOMPARE(drop.dropAction(), Qt::CopyAction);
        QCOMPARE(m_driver->cell("gelu", "Intel", "legacy").data().toString(), "✖ 0.056");
        QCOMPARE(m_driver->cell("exp", "Intel", "legacy").data().toString(), "");
        QCOMPARE(m_driver->find<ui::MatrixView>().model()->columnCount(), 9 + 9 + 1 + 2);
        m_driver->clickCell(m_driver->cell("gelu", "Intel", "legacy"));
        m_driver->clickCell(m_driver->cell("gelu", "NVIDIA", "legacy"), Qt::ControlModifier);
        m_driver->settle();
        QVERIFY(m_driver->chart().chartData->isComparison());
        QVERIFY(!m_driver->find<QWidget>("unfinished").isVisible());
    }

    void leadsFromOneChangedResultToItsChart()
    {
        const float input = saveUpdatedRun(m_home.path("new.ulprun"));
        auto& table = m_driver->find<QTableView>("changes");
        new QAbstractItemModelTester(table.model(), &table);
        m_driver->window().showChangesOnceOpen();
        m_driver->window().session().openTogether({examplePath("cpu-vs-gpu.ulprun"), m_home.path("new.ulprun")});
        m_driver->settle();
        QCOMPARE(m_driver->currentPage(), "Changes");
        VERIFY_SAYS(m_driver->document("changesSummary"), "Of 152 cells in both runs, 1 is worse.");
        VERIFY_SAYS(m_driver->document("changesSummary"), "to 99");
        QCOMPARE(table.model()->rowCount(), 1);
        VERIFY_SAYS(m_driver->document("changeDetails"), "1 of 200,000 results changed");

        m_driver->follow("changeDetails", "Chart");
        m_driver->settle();
        QCOMPARE(m_driver->currentPage(), "Results");
        VERIFY_SAYS(m_driver->label("headline"), "1 of 200,000 results changed");
        const InputRow& row = m_driver->list().rows.at(0);
        QVERIFY(row.inputs[0].value() == input);
        QCOMPARE(*row.gap->steps, std::uint64_t{50});
        m_driver->click("back");
        QCOMPARE(m_driver->currentPage(), "Changes");

        m_driver->click("swapRuns");
        m_driver->settle();
        VERIFY_SAYS(m_driver->document("changesSummary"), "1 is better");
        m_driver->click("reportButton");
        m_driver->type("reportPath", m_home.path("changes.md"));
        waitUntil([&] { return m_driver->label("status").startsWith("Wrote the report"); });
        QFile report(m_home.path("changes.md"));
        QVERIFY(report.open(QIODevice::ReadOnly) && report.readAll().contains("1 is better"));
    }

    void offersToSaveAnswersThatNoFileHolds()
    {
        m_driver->click("explainRow");
        m_driver->settle();
        QVERIFY(!m_driver->window().close());
        answer("unsavedRun", QMessageBox::Cancel);
        QVERIFY(m_driver->window().isVisible());

        m_driver->find<QAction>("truncation.ulprun").trigger();
        answer("unsavedRun", QMessageBox::Cancel);
        QCOMPARE(m_driver->window().session().runName(), "cpu-vs-gpu.ulprun");

        m_driver->find<QAction>("truncation.ulprun").trigger();
        answer("unsavedRun", QMessageBox::Save);
        m_driver->answerFileDialog(m_home.path("answers.ulprun"));
        m_driver->settle();
        QCOMPARE(loadRun(m_home.path("answers.ulprun").toStdString()).explanations.size(), std::size_t{1});
        QCOMPARE(m_driver->window().session().runName(), "truncation.ulprun");
        QVERIFY(m_driver->window().close());
    }

    void movesADividerByKeyboard()
    {
        m_driver->window().resize(1400, 1000);
        auto& chart = m_driver->find<ui::ChartView>();
        chart.setFocus();
        m_driver->settle();
        const auto top = [&] { return chart.mapTo(&m_driver->window(), QPoint()).y(); };
        const int before = top();
        auto& panes = m_driver->find<ui::ResultPanes>();
        for (int tries = 0; tries < 8 && QApplication::focusWidget() != panes.handle(1); ++tries) {
            press(Qt::Key_F8);
        }
        press(Qt::Key_Up);
        QVERIFY(top() < before);
        press(Qt::Key_Down);
        QCOMPARE(top(), before);
        press(Qt::Key_Escape);
        QCOMPARE(QApplication::focusWidget(), &chart);
    }

    void replacesAFileOnlyWhenToldTo()
    {
        QFile precious(m_home.path("precious.ulprun"));
        QVERIFY(precious.open(QIODevice::WriteOnly) && precious.write("notes") == 5);
        precious.close();
        const auto saveAndAnswer = [&](QMessageBox::StandardButton button) {
            m_driver->find<QAction>("saveRun").trigger();
            m_driver->answerFileDialog(m_home.path("precious")); // The ending is added.
            answer("replaceFile", button);
        };
        saveAndAnswer(QMessageBox::Cancel);
        QCOMPARE(precious.size(), 5);
        saveAndAnswer(QMessageBox::Yes);
        QCOMPARE(loadRun(precious.fileName().toStdString()).cells.size(), m_driver->run().cells.size());
    }
};

REGISTER_TEST(DailyUseTest)
#include "daily_use_test.moc"
