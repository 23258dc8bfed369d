#include "tests/support/registry.h"
#include "tests/ui/window_driver.h"
#include "ui/functions/input_table.h"
#include "ui/plot/chart_view.h"
#include "ui/widgets/text.h"

#include <QApplication>
#include <QClipboard>
#include <QHeaderView>
#include <QLabel>
#include <QLineEdit>
#include <QScrollArea>
#include <QScrollBar>
#include <QTabBar>
#include <QTest>
#include <QTreeView>

using namespace ulpscope;
using namespace ulpscope::testing;

/// Function, flags, chart, input and inspector, on the recording of a GPU and a CPU.
class MainLoopTest : public QObject {
    Q_OBJECT

    std::optional<TemporaryHome> m_home;

    static QString example() { return examplePath("cpu-vs-gpu.ulprun"); }

private Q_SLOTS:
    void init() { m_home.emplace().keepOnlyDrivers({}); }

    void ranksFunctionsByScaledDifference()
    {
        WindowDriver driver({example()});
        const QAbstractItemModel& model = *driver.find<QTreeView>("functions").model();
        const QModelIndex group = model.index(0, 0);
        QCOMPARE(model.rowCount(group), 8);
        QCOMPARE(driver.label("functionName"), model.index(0, 0, group).data().toString());
        double earlier = 1e-4; // GELU is millions of ULP apart, and healthy.
        for (int row = 0; row < 8; ++row) {
            const double gap = model.index(row, 2, group).data().toDouble();
            QVERIFY(gap > 0 && gap <= earlier);
            earlier = gap;
        }
    }

    void countsTheInputsThatDifferAsAPlainLoopDoes()
    {
        WindowDriver driver({example()});
        driver.chooseFunction("exp");
        driver.settle();
        const auto resultsOf = [&](std::size_t side) {
            return driver.run().find(driver.comparison().keyOf(side))->results.unpack().values.front();
        };
        const Column a = resultsOf(0);
        const Column b = resultsOf(1);
        std::size_t differing = 0;
        std::int64_t widest = 0;
        for (std::size_t sample = 0; sample < a.size(); ++sample) {
            const std::int64_t steps =
                std::abs(static_cast<std::int64_t>(a[sample].bits().value - b[sample].bits().value));
            differing += steps > 0 ? 1 : 0;
            widest = std::max(widest, steps);
        }
        const QAbstractItemModel& model = *driver.find<QTableView>("inputs").model();
        QCOMPARE(static_cast<std::size_t>(model.rowCount()), differing);
        QCOMPARE(model.index(0, 4).data().toLongLong(), widest);
        VERIFY_SAYS(driver.label("finding"),
                    QString("differ on %1% of 200,000").arg(qRound(static_cast<double>(differing) / 2000)));

        // The very last row can be reached and explained.
        driver.find<QTableView>("inputs").setCurrentIndex(model.index(model.rowCount() - 1, 0));
        waitUntil([&] { return !driver.find<QLineEdit>("inspectedInput").text().isEmpty(); });
        const auto field = [&](int column) { return model.index(model.rowCount() - 1, column).data().toString(); };
        QCOMPARE(driver.find<QLineEdit>("inspectedInput").text(), "x = " + field(0));
        QVERIFY(field(1) != field(2));
        QVERIFY(std::fabs(field(3).toDouble() / std::exp(static_cast<double>(field(0).toFloat())) - 1) < 1e-9);
    }

    void arrowKeysKeepTheComparison()
    {
        WindowDriver driver({example()});
        const std::array<ui::Side, 2> sides = driver.comparison().sides();
        QSet<QString> functions;
        for (int step = 0; step < 8; ++step) {
            functions << driver.label("functionName");
            QVERIFY(driver.comparison().sides() == sides && driver.chart().chartData->isComparison());
            driver.press("functions", Qt::Key_Down);
            driver.settle();
        }
        QCOMPARE(functions.size(), 8);

        driver.chooseFunction("log");
        std::set<OptionSet> sets;
        for (int step = 0; step < 9; ++step) {
            driver.settle();
            sets.insert(driver.comparison().sides()[0].options);
            QVERIFY(driver.comparison().sides()[1] == sides[1] && driver.chart().chartData->isComparison());
            driver.press("functions", Qt::Key_Right);
        }
        QCOMPARE(sets.size(), 9U);
        QCOMPARE(driver.find<QTabBar>("flagGroups").count(), 2); // Its own log, and the fast one.
    }

    void noOldAnswerStandsUnderANewQuestion()
    {
        WindowDriver driver({example()});
        const auto isBlank = [&] {
            return driver.label("why").isEmpty() && driver.label("results").isEmpty() &&
                   driver.label("finding").isEmpty() && driver.label("fixTitle").isEmpty() &&
                   driver.find<QLineEdit>("inspectedInput").text().isEmpty() &&
                   driver.find<QTableView>("inputs").model()->rowCount() == 0;
        };
        for (const std::function<void()>& change : std::vector<std::function<void()>>{
                 [&] { driver.chooseFunction("pow"); }, [&] { driver.pick("flagsA", "-cl-fast-relaxed-math"); },
                 [&] { driver.pick("deviceB", "C library"); }, [&] { driver.click("swap"); }}) {
            QVERIFY(!isBlank());
            change();
            QVERIFY(isBlank());
            QVERIFY(driver.comparison().explorer().isStale());
            driver.settle();
        }
        driver.write("x + 1");
        driver.settle();
        QVERIFY(isBlank() && !driver.comparison().explorer().chart());
        VERIFY_SAYS(driver.document("chartMessage"), "Press Run");
    }

    void aLateExplanationIsDropped()
    {
        WindowDriver driver({example()});
        driver.click("Next input");
        driver.chooseFunction("sqrt");
        driver.settle();
        VERIFY_SAYS(driver.label("why"), "On A, the likely cause is the approximation of sqrt (");
        QVERIFY(!driver.label("why").contains("erf"));
    }

    void theWheelZoomsInAndOut()
    {
        WindowDriver driver({example()});
        driver.chooseFunction("exp");
        driver.settle();
        const std::size_t whole = driver.list().count;
        driver.turnWheel({0.75, 0.5}, 1);
        driver.settle();
        const Range range = driver.comparison().explorer().zoom().at("x");
        QVERIFY(range.low.value() > -8 && range.low.value() < 4 && range.high.value() > 4 && range.high.value() < 8);
        QVERIFY(driver.list().count < whole / 2);
        VERIFY_SAYS(driver.label("finding"), "in view");
        driver.turnWheel({0.75, 0.5}, -1);
        driver.settle();
        QCOMPARE(driver.list().count, whole);

        driver.pickFromMenu("chartOptions", "Histogram");
        driver.settle();
        driver.turnWheel({0.3, 0.5}, 1);
        driver.settle();
        QVERIFY(driver.chart().form == Form::Histogram && driver.comparison().explorer().choices().histogramErrors);
    }

    void aClickOnTheChartListsTheInputsThere()
    {
        WindowDriver driver({example()});
        driver.chooseFunction("exp");
        driver.settle();
        driver.hoverChart({0.25, 0.5});
        VERIFY_SAYS(driver.find<ui::ChartView>().hoverText(), "exact: 0.01"); // exp(-4) is 0.018.
        driver.clickChart({0.25, 0.5});
        driver.settle();
        for (const InputRow& row : driver.list().rows) {
            QVERIFY(std::fabs(row.inputs.front().value() + 4) < 0.3);
        }
        driver.find<ui::InputTable>().copy();
        QVERIFY(QApplication::clipboard()->text().startsWith("x\tA\tB\tExact\tGap, ULP\n-"));
    }

    void theMatrixMergesEqualColumnsAndChoosesSides()
    {
        WindowDriver driver({example()});
        driver.click("showMatrix");
        auto& matrix = driver.find<QTableView>("matrix");
        const QAbstractItemModel& model = *matrix.model();
        waitUntil([&] { return model.rowCount() == 8; });
        QVERIFY(model.columnCount() < 10); // Of 19.
        VERIFY_SAYS(model.headerData(0, Qt::Horizontal).toString(), "with the same bits");
        const QModelIndex last = model.index(2, model.columnCount() - 1);
        matrix.scrollTo(last);
        QTest::mouseClick(matrix.viewport(), Qt::LeftButton, {}, matrix.visualRect(last).center());
        driver.settle();
        QCOMPARE(driver.label("functionName"), model.headerData(2, Qt::Vertical).toString());
        QVERIFY(driver.comparison().sides()[0].device == hostDevice().id && driver.find<ui::ChartView>().isVisible());
    }

    void showsEverySetOfFlagsOnOneChart()
    {
        WindowDriver driver({example()});
        driver.chooseFunction("log");
        driver.settle();
        driver.pickFromMenu("chartOptions", "Show every set");
        driver.settle();
        QCOMPARE(std::ranges::count(driver.chart().panels.front().series, Series::Role::Cells, &Series::role), 3);
    }

    void aRecordingOffersTheFlagsThatWereMoreAccurate()
    {
        WindowDriver driver({example()});
        driver.chooseFunction("log");
        driver.pick("flagsA", "-cl-fast-relaxed-math");
        driver.settle();
        QCOMPARE(driver.label("fixTitle"), "Build with no options");
    }

    void aTypedInputLeadsToTheNearestRecordedOne()
    {
        WindowDriver driver({example()});
        driver.chooseFunction("exp");
        driver.settle();
        driver.type("inspectedInput", "1");
        driver.settle();
        QVERIFY(std::fabs(driver.find<QLineEdit>("inspectedInput").text().mid(4).toDouble() - 1) < 1e-4);
        VERIFY_SAYS(driver.label("results"), "A 2.718");
    }

    void searchFindsImagesByTheWordTexture()
    {
        WindowDriver driver({example()});
        driver.find<QLineEdit>("functionSearch").setText("texture");
        const QAbstractItemModel& model = *driver.find<QTreeView>("functions").model();
        QCOMPARE(
            model.match(model.index(0, 0), Qt::DisplayRole, "linear-filter", 1, Qt::MatchExactly | Qt::MatchRecursive)
                .size(),
            1);
    }

    void fitsASmallScreen()
    {
        WindowDriver driver({example()});
        QCOMPARE(driver.window().size(), QSize(1366, 700));
        QVERIFY(driver.find<ui::ChartView>().height() >= 280);
        for (const QAbstractScrollArea* area : driver.tab().findChildren<QAbstractScrollArea*>()) {
            QVERIFY2(!area->isVisible() || !area->horizontalScrollBar()->isVisible(), area->metaObject()->className());
        }
    }

    void everyControlHasANameAndIsReachedByTab()
    {
        WindowDriver driver({example()});
        driver.click("showCode");
        driver.settle();
        VERIFY_ACCESSIBLE(driver.window());
        driver.click("showMatrix");
        driver.settle();
        VERIFY_ACCESSIBLE(driver.window());
        driver.window().tabs().showHome();
        driver.settle();
        VERIFY_ACCESSIBLE(driver.window());
    }

    void aDarkThemeReachesTheChart()
    {
        WindowDriver driver({example()});
        for (const auto& [theme, isDark] : {std::pair("dark", true), {"light", false}}) {
            driver.find<QAction>(theme).trigger();
            driver.settle();
            QCOMPARE(driver.find<ui::ChartView>().grab().toImage().pixelColor(2, 2).lightness() < 128, isDark);
            const QImage list = driver.find<QTreeView>("functions").grab().toImage();
            QCOMPARE(list.pixelColor(5, list.height() - 5).lightness() < 128, isDark);
        }
    }
};

REGISTER_TEST(MainLoopTest)
#include "main_loop_test.moc"
