#include "core/number/scalar_text.h"
#include "core/report/findings.h"
#include "tests/support/drivers.h"
#include "tests/support/samples.h"

#include <QTest>

using namespace ulpscope;
using namespace ulpscope::testing;

namespace {

/// Three probes on the faulty device and on the control. Faults are planted in the middle one, tanh.
Plan threeProbes()
{
    const Suite& quick = suiteNamed("quick");
    Plan plan = planFor({.entries = {entryNamed(quick, "exp"), entryNamed(quick, "tanh"), entryNamed(quick, "sqrt")},
                         .devices = {faultyDevice(), hostDevice()},
                         .optionSets = {OptionSet()},
                         .inputs = {.samples = 1025}});
    plan.observesBehaviour = false;
    return plan;
}

const Cell& plantedCell(const Run& run)
{
    return *run.cells.at({ProbeId(1), Width(1), DeviceId("faulty")});
}

std::ptrdiff_t soundCells(const Run& run)
{
    return std::ranges::count_if(
        run.cells, [](const auto& entry) { return entry.second->figures && !entry.second->figures->isProblem(); });
}

} // namespace

class FaultsTest : public QObject {
    Q_OBJECT

private slots:
    void aCrashOrHangCostsOneCell_data()
    {
        QTest::addColumn<QString>("fault");
        QTest::addColumn<QString>("stage");
        for (const char* fault : {"crash", "hang"}) {
            for (const char* stage : {"build", "run"}) {
                QTest::addRow("%s in %s", fault, stage) << fault << stage;
            }
        }
    }

    void aCrashOrHangCostsOneCell()
    {
        QFETCH(QString, fault);
        QFETCH(QString, stage);
        const Environment planted(
            {{"FAULT", fault.toStdString()}, {"FAULT_STAGE", stage.toStdString()}, {"FAULT_TEXT", "tanh("}});
        Plan plan = threeProbes();
        plan.timeout = Seconds(fault == "hang" ? 6 : 60);
        const Run run = measure(plan);
        QCOMPARE(plantedCell(run).status, fault == "hang" ? Status::Timeout : Status::Crashed);
        VERIFY_CONTAINS(findingsOf(run).front().sentence,
                        fault == "hang" ? "Faulty CPU timed out on tanh" : "Faulty CPU crashed on tanh");
        QCOMPARE(soundCells(run), 5);
        QVERIFY(!hasChildProcess());
    }

    void aFailedBuildShowsItsLog()
    {
        const Environment planted = plant("tanh(v0)", "no_such_name");
        const Run run = measure(threeProbes());
        QCOMPARE(plantedCell(run).status, Status::BuildFailed);
        VERIFY_CONTAINS(plantedCell(run).message, "no_such_name");
        QCOMPARE(soundCells(run), 5);
    }

    void oneWrongValueIsFoundAndProved()
    {
        const Environment planted = plant("tanh(v0)", "(v0 == 0.5f ? 0.5f : tanh(v0))");
        const Run run = measure(threeProbes());
        const Figures& figures = plantedCell(run).figures.value();
        QCOMPARE(figures.verdict, Verdict::Violates);
        QCOMPARE(decimalText(figures.proof->inputs[0]), "0.5");
        QCOMPARE(figures.grade, Grade::Broken);
        QVERIFY(std::fabs(*figures.scaledError - (0.5 / std::tanh(0.5) - 1)) < 1e-12);
        QCOMPARE(findingsOf(run).front().sentence,
                 "tanh is broken on Faulty CPU: 8.2% off at x = 0.5. It is broken on no other device.");
        QCOMPARE(soundCells(run), 5);
    }

    void aKernelThatStoresNothingIsUnwritten()
    {
        const Environment planted = plant("out0[i] = tanh(v0);", "if (v0 != 0.5f) out0[i] = tanh(v0);");
        const Figures figures = plantedCell(measure(threeProbes())).figures.value();
        QCOMPARE(figures.apart.unwritten, 1U);
        QCOMPARE(figures.verdict, Verdict::Violates);
        QCOMPARE(figures.grade, Grade::Broken);
    }

    void anErrorJustOverTheLimitIsCaughtAndOneJustUnderPasses()
    {
        // e is 0.346 ULP above 0x402df854, and exp may be 3 ULP off.
        for (const auto& [bits, verdict] :
             {std::pair{"0x402df857", Verdict::Conforms}, {"0x402df851", Verdict::Violates}}) {
            const Environment planted = plant("exp(v0)", std::string("(v0 == 1 ? as_float(") + bits + ") : exp(v0))");
            const Figures figures =
                onlyCell(sweepPlan("exp(x)", faultyDevice(), {.inputs = {{"x=0:2"}, 1025}})).figures.value();
            QCOMPARE(figures.verdict, verdict);
            QVERIFY(std::fabs(figures.maxUlp->value - (verdict == Verdict::Conforms ? 2.654 : 3.346)) < 0.001);
        }
    }

    void cancellingEndsAHungDriverAndKeepsFinishedCells()
    {
        const Environment planted({{"FAULT", "hang"}, {"FAULT_STAGE", "run"}, {"FAULT_TEXT", "tanh("}});
        Plan plan = threeProbes();
        plan.devices.pop_back();
        plan.timeout = Seconds(1e6);
        std::stop_source stop;
        std::vector<Cell> finished;
        measure(plan,
                {.cellFinished = [&](const Cell& cell) { finished.push_back(cell); },
                 .progressed =
                     [&](const Progress& progress) {
                         if (progress.activity.starts_with("tanh")) {
                             stop.request_stop();
                         }
                     }},
                stop.get_token());
        QCOMPARE(finished.size(), 1U);
        QCOMPARE(finished[0].status, Status::Ok);
        QVERIFY(!hasChildProcess());
    }
};

QTEST_GUILESS_MAIN(FaultsTest)
#include "faults_test.moc"
