#include "tests/support/registry.h"
#include "tests/ui/window_driver.h"
#include "ui/code/code_pane.h"
#include "ui/code/editor.h"
#include "ui/widgets/places.h"
#include "ui/widgets/text.h"

#include <QComboBox>
#include <QDialog>
#include <QLineEdit>
#include <QSpinBox>
#include <QTabWidget>
#include <QTest>
#include <QTextBrowser>
#include <bit>

using namespace ulpscope;
using namespace ulpscope::testing;

/// Measuring from the window, on PoCL and the C library.
class MeasuringTest : public QObject {
    Q_OBJECT

    std::optional<TemporaryHome> m_home;

private Q_SLOTS:
    void init() { m_home.emplace().keepOnlyDrivers({"pocl.icd"}); }

    void aFirstStartIsOneClickFromAnExplanation()
    {
        ui::settings().clear();
        WindowDriver driver;
        QVERIFY(!driver.window().tabs().current());
        driver.click("compareFunctions");
        driver.settle();
        QCOMPARE(driver.run().plan.probes.size(), 8U);
        QVERIFY(driver.chart().chartData->isComparison());
        QVERIFY(driver.find<QComboBox>("deviceA").currentText().startsWith("PoCL"));
        QCOMPARE(driver.find<QComboBox>("deviceB").currentText(), "C library");
        VERIFY_SAYS(driver.label("results"), "Exact");
        VERIFY_SAYS(driver.label("why"), "A");
    }

    void typedFlagsAreMeasuredAtOnceAndOfferedAgain()
    {
        WindowDriver driver;
        driver.runFormula("x * 3");
        driver.type("flagsA", "-DGAIN=2 -cl-mad-enable");
        driver.settle();
        QVERIFY(driver.run().find(driver.comparison().keyOf(0))->figures);
        VERIFY_SAYS(ui::qt(driver.comparison().keyOf(0).options.text()), "-DGAIN=2");
        driver.runFormula("x * 5");
        QVERIFY(driver.find<QComboBox>("flagsA").findText("-DGAIN=2", Qt::MatchContains) > 0);
    }

    void aFailedBuildIsShownWithItsLog()
    {
        WindowDriver driver;
        driver.runFormula("x * 3");
        driver.type("flagsA", "-cl-no-such-flag");
        driver.settle();
        VERIFY_SAYS(driver.label("finding"), "A has no result");
        VERIFY_SAYS(driver.label("finding"), "-cl-no-such-flag");
    }

    void listsTheKernelThatRan()
    {
        WindowDriver driver;
        driver.runFormula("tanh(x) * 3");
        driver.click("showKernel");
        waitUntil([&] { return driver.find<ui::Editor>("Kernel").text().contains("kernel void"); });
        VERIFY_SAYS(driver.find<ui::Editor>("Kernel").text(), "tanh(");
    }

    void zoomingMeasuresAgainDownToNeighbouringFloats()
    {
        WindowDriver driver;
        driver.runFormula("exp(x)", {{"x", "1:1.01"}});
        for (int zoom = 0; zoom < 2; ++zoom) {
            driver.dragChart({0.45, 0.5}, {0.55, 0.5});
            driver.settle();
        }
        const Range range = driver.comparison().explorer().zoom().at("x");
        QCOMPARE(driver.chart().chartData->traces.front().size(), range.high.bits().value - range.low.bits().value + 1);
    }

    void triesEveryFloatOfARange()
    {
        WindowDriver driver;
        driver.runFormula("exp(x)", {{"x", "1:1.125"}});
        driver.pickFromMenu("chartOptions", "Try every value in view");
        driver.settle();
        const Figures& figures = *driver.run().find(driver.comparison().keyOf(0))->figures;
        QVERIFY(figures.coverage == Coverage::Exhaustive);
        QCOMPARE(figures.count, (1U << 20) + 1);
        QCOMPARE(driver.run().plan.probes.size(), 2U); // The sample is still there.
    }

    void aSweepCanBeCancelled()
    {
        WindowDriver driver;
        driver.runFormula("exp(x)");
        driver.pickFromMenu("chartOptions", "Try every value of the type");
        waitUntil([&] {
            return driver.run().plan.probes.size() == 2 && driver.comparison().explorer().chart() &&
                   !driver.comparison().explorer().isStale();
        });
        driver.click("cancel");
        driver.settle();
        VERIFY_SAYS(driver.label("finding"), "The sweep is unfinished.");
    }

    void twoInputsGetAHeatMap()
    {
        WindowDriver driver;
        driver.runFormula("pow(x, y)", {{"x", "1:4"}, {"y", "-2:2"}});
        driver.pickFromMenu("chartOptions", "Heat map");
        driver.settle();
        QVERIFY(driver.chart().form == Form::HeatMap);
        driver.dragChart({0.1, 0.1}, {0.4, 0.4});
        driver.settle();
        QVERIFY(driver.comparison().explorer().zoom().at("y").high.value() < 0);
    }

    void aFunctionOfTheCatalogueIsMeasuredWhenChosen()
    {
        WindowDriver driver;
        driver.runFormula("x * 3");
        driver.type("functionSearch", "convert_uchar");
        driver.settle();
        QVERIFY(driver.chart().form == Form::Results);
        VERIFY_SAYS(driver.label("finding"), "convert_uchar_sat");
    }

    void explainsATypedInputWithoutRunning()
    {
        WindowDriver driver;
        driver.click("newTab");
        driver.settle();
        driver.write("(int)((x - (int)x) * n)");
        driver.type("inspectedInput", "x = 5.2, n = 10");
        driver.settle();
        QCOMPARE(driver.label("results"), "A 1 B 1 Exact 1");
        VERIFY_SAYS(driver.label("why"), "5.2 is not a float");
        VERIFY_SAYS(driver.label("fixTitle"), "rint");
        driver.click("keep");
        QCOMPARE(driver.run().answers.size(), 1U);
        driver.click("repro");
        driver.answerFileDialog(m_home->path("repro.c"));
        VERIFY_SAYS(contentsOfFile(m_home->path("repro.c")), "clBuildProgram");

        driver.type("inspectedInput", "5,2, 10");
        VERIFY_SAYS(driver.label("why"), "decimal point");
        QVERIFY(driver.label("results").isEmpty());
    }

    void findsAFixAndLaysItOverTheChart()
    {
        WindowDriver driver;
        driver.runFormula("exp(x) - 1", {{"x", "1e-6:1e-4"}});
        driver.pickFromMenu("findFixes", "Make A accurate");
        driver.answerInputDialog("5ulp");
        driver.settle();
        VERIFY_SAYS(driver.label("fixTitle"), "expm1(x)");
        VERIFY_SAYS(driver.label("fixOutcome"), "times as long");
        driver.click("tryFix");
        driver.settle();
        const std::vector<CellKey>& cells = driver.chart().chartData->selection.cells;
        QCOMPARE(cells.size(), 3U);
        VERIFY_SAYS(driver.label("finding"), "With the fix, A has error");
        QVERIFY(driver.run().find(cells[0])->figures->maxUlp->value > 1000 &&
                driver.run().find(cells[2])->figures->maxUlp->value <= 3);
        QVERIFY(driver.run().plan[cells[2].probe].inputs == driver.comparison().probe().inputs);
    }

    void chartsTheRewritesAndChecksOneOnEveryFloat()
    {
        WindowDriver driver;
        driver.runFormula("x - sin(x)", {{"x", "0.01:0.0101"}});
        driver.pickFromMenu("findFixes", "Make A accurate");
        driver.answerInputDialog("16ulp");
        driver.settle();
        VERIFY_SAYS(driver.label("fixTitle"), "Use a series");
        const std::vector<CellKey> cells = driver.chart().chartData->selection.cells;
        QVERIFY(cells.size() >= 3);
        QCOMPARE(driver.run().plan[cells[2].probe].formula.original->text, "x - sin(x)");

        driver.click("moreFixes");
        QWidget* dialog = driver.find<QDialog>().window();
        QVERIFY(dialog->findChild<QTextBrowser*>()->toHtml().contains("<img"));
        dialog->close();

        driver.click("checkEveryInput");
        driver.settle();
        const Figures& figures = *driver.run().find(driver.comparison().keyOf(0))->figures;
        QVERIFY(figures.coverage == Coverage::Exhaustive && figures.maxUlp->value < 4);
        QCOMPARE(figures.count, std::bit_cast<std::uint32_t>(0.0101F) - std::bit_cast<std::uint32_t>(0.01F) + 1);
    }

    void takesAPrecondition()
    {
        WindowDriver driver;
        driver.runFormula("sqrt(x - y)", {{"x", "-1:1"}, {"y", "-1:1"}});
        const auto ask = [&](const QString& condition) {
            driver.click("chooseInputs");
            driver.find<QLineEdit>("precondition").setText(condition);
            driver.click("useInputs");
        };
        ask("x > z");
        VERIFY_SAYS(driver.label("inputProblem"), "uses z, which is not an input");
        driver.find<QLineEdit>("precondition").setText("x > y");
        driver.click("useInputs");
        driver.settle();
        QCOMPARE(driver.comparison().probe().inputs.where, "x > y");
        QCOMPARE(driver.run().find(driver.comparison().keyOf(0))->figures->outsideDomain, 0U);
    }

    void theInspectorShowsTheInputThatTheFindingNames()
    {
        WindowDriver driver;
        driver.runFormula("exp(x) - 1", {{"x", "-0.001:0.001"}});
        VERIFY_SAYS(driver.label("finding"),
                    "at " + driver.find<QLineEdit>("inspectedInput").text() + ", where the exact");
        driver.window().openFiles({examplePath("cpu-vs-gpu.ulprun")});
        driver.settle();
        driver.chooseFunction("exp");
        driver.settle();
        VERIFY_SAYS(driver.label("finding"), "at " + driver.find<QLineEdit>("inspectedInput").text());
    }

    void aFixForBIsCreditedToBOnASharedDevice()
    {
        WindowDriver driver;
        driver.runFormula("exp(x) - 1", {{"x", "1e-6:1e-4"}});
        driver.pick("deviceB", "PoCL");
        driver.pick("flagsB", "-cl-mad-enable");
        driver.settle();
        driver.pickFromMenu("findFixes", "Make B accurate");
        driver.answerInputDialog("5ulp");
        driver.settle();
        driver.click("tryFix");
        driver.settle();
        VERIFY_SAYS(driver.label("finding"), "With the fix, B has error");
    }

    void repeatsAnInput()
    {
        WindowDriver driver;
        driver.runFormula("x + 0.1f");
        driver.type("inspectedInput", "0");
        driver.settle();
        driver.click("repeat");
        driver.find<QSpinBox>("repetitions").setValue(10);
        driver.click("startRepeating");
        driver.settle();
        VERIFY_SAYS(driver.document("chartMessage"), "1.0000001"); // Ten tenths, in floats.
    }
};

REGISTER_TEST(MeasuringTest)
#include "measuring_test.moc"
