#include "core/formula/parser.h"
#include "core/measure/default_ranges.h"
#include "core/report/findings.h"
#include "core/run/run_file.h"
#include "tests/support/drivers.h"
#include "tests/support/samples.h"

using namespace ulpscope;
using namespace ulpscope::testing;

/// What a cell's summary says under default settings.
class GradesTest : public QObject {
    Q_OBJECT

private slots:
    void defaultInputsFindCancellationThatAnEvenGridHides()
    {
        const auto largestError = [](std::optional<Spacing> spacing) {
            return onlyCell(sweepPlan("log(fabs(x)+1.0f)", hostDevice(), {.inputs = {{"-8:8"}, 4097, spacing}}))
                .figures->maxUlp->value;
        };
        QVERIFY(largestError(Spacing::Even) < 1);
        // Below 2^-24 the sum is 1 and the result 0, which is at least 2^23 ULP from x.
        QVERIFY(largestError(std::nullopt) >= 0x1p23);
    }

    void aCorrectlyRoundedResultIsNeverDegraded()
    {
        for (const auto& [formula, range] : {std::pair{"sqrt(x)", "0:8"}, {"x * x", "0:0.001"}}) {
            const Figures figures =
                *onlyCell(sweepPlan(formula, hostDevice(), {.types = {ScalarType::Half}, .inputs = {{range}}})).figures;
            QVERIFY(figures.maxUlp->value <= 0.5);
            QVERIFY2(figures.grade == Grade::Ok, formula);
        }
    }

    void aDoubleThatIsOnlyAsGoodAsAFloatIsDegraded()
    {
        const Plan plan =
            sweepPlan("(x + 1e9) - 1e9", hostDevice(), {.types = {ScalarType::Double}, .inputs = {{"1:2"}, 100}});
        QVERIFY(onlyCell(plan).figures->grade == Grade::Degraded);
    }

    void inputsOutsideTheDomainAreCountedAndAvoided()
    {
        const Run run = measure(sweepPlan("sqrt(v)", hostDevice(), {.inputs = {{"-8:8"}, 1000, Spacing::Even}}));
        QVERIFY(run.cells.begin()->second->figures->outsideDomain == 500U);
        QCOMPARE(findingsOf(run).front().severity, Finding::Severity::Warning);
        for (const auto& [formula, range] :
             {std::pair{"sqrt(v)", "0:8"}, {"asin(v)", "-1:1"}, {"acosh(v)", "1:8"}, {"exp(v)", "-8:8"}}) {
            QCOMPARE(withDefaultRanges(parseFormula(formula, ScalarType::Float)).at("v").text(), range);
        }
    }

    void aBrokenCellIsToldByItsTwoValues()
    {
        const std::string sentence =
            findingsOf(loadRun(ULPSCOPE_SOURCE_DIR "/resources/examples/cpu-vs-gpu.ulprun")).front().sentence;
        VERIFY_CONTAINS(sentence, "where the exact value is -0.000");
        QVERIFY(sentence.find('%') == std::string::npos);
    }

    void aFormulaViolatesOnlyByAStepThatDoesAlone()
    {
        const Plan plan = sweepPlan("exp(x) + 1", faultyDevice(), {.inputs = {{"-8:8"}, 1000}});
        {
            const Environment fault = plant("exp(", "2 * exp(");
            const Figures figures = *onlyCell(plan).figures;
            QCOMPARE(figures.verdict, Verdict::Violates);
            QCOMPARE(figures.guiltyStep->text, "exp(x)");
            const auto exact =
                static_cast<double>(std::exp(figures.guiltyStep->alone.values.at(0).lanes.at(0).value()));
            QVERIFY(std::fabs(figures.guiltyStep->results.at(0).value() / exact - 2) < 1e-5);
        }
        // The same wrong numbers, but every step is right when it runs alone.
        const Environment fault = plant(") + 1", ") * 2 + 1");
        const Figures figures = *onlyCell(plan).figures;
        QVERIFY(figures.grade == Grade::Broken);
        QCOMPARE(figures.verdict, Verdict::Unspecified);
    }

    void theZeroVectorIsTriedAtEveryWidth()
    {
        const Environment fault = plant(
            "= normalize(", "=\n#define BAD(v) (dot(fabs(v), fabs(v) * 0 + 1) == 0 ? v / v : normalize(v))\nBAD(");
        for (const unsigned width : {2, 3, 4}) {
            const Plan plan = planFor({.entries = {entryNamed(suiteNamed("builtins"), "normalize")},
                                       .devices = {faultyDevice()},
                                       .types = {ScalarType::Float},
                                       .widths = {Width(width)},
                                       .inputs = {.samples = 500}});
            const Figures figures = *onlyCell(plan).figures;
            QCOMPARE(figures.verdict, Verdict::Violates);
            QVERIFY(figures.apart.specialMismatches > 0);
        }
    }
};

QTEST_GUILESS_MAIN(GradesTest)
#include "grades_test.moc"
