#include "core/basics/number/scalar_text.h"
#include "core/results/answers/answer_kinds.h"
#include "tests/support/drivers.h"
#include "tests/support/registry.h"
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

Device deviceOfVersion(const std::string& version)
{
    return faultyDeviceClaiming({{"FAULT_VERSION", "OpenCL " + version + " planted"}});
}

/// A sweep of a formula in whose kernel `text` has become `replacement`.
Figures sweptWith(const std::string& formula, const std::string& text, const std::string& replacement,
                  const Device& device, Request request = {})
{
    const Environment planted = plant(text, replacement);
    request.inputs.samples = 2000;
    return onlyCell(sweepPlan(formula, device, request)).figures.value();
}

Verdict verdictAt(const std::string& formula, const std::string& inputs, const Device& device,
                  const std::string& options = "none", unsigned width = 1)
{
    return explained(formula, inputs, device, options, Width(width)).answers.at(0).verdict;
}

constexpr const char* unsafeMath = "-cl-std=CL3.0 -cl-unsafe-math-optimizations";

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

    void aCommandLostToAResetIsACrash_data()
    {
        QTest::addColumn<QString>("stage");
        QTest::addColumn<QString>("message");
        QTest::newRow("launch") << "run" << "Running the kernel failed with CL_OUT_OF_RESOURCES";
        QTest::newRow("map") << "read" << "Reading the results failed with CL_OUT_OF_RESOURCES";
    }

    void aCommandLostToAResetIsACrash()
    {
        QFETCH(QString, stage);
        QFETCH(QString, message);
        const Environment planted({{"FAULT", "reset"}, {"FAULT_STAGE", stage.toStdString()}, {"FAULT_TEXT", "tanh("}});
        const Run run = measure(threeProbes());
        QCOMPARE(plantedCell(run).status, Status::Crashed);
        QVERIFY(!plantedCell(run).figures);
        VERIFY_CONTAINS(plantedCell(run).message, message.toStdString());
        QCOMPARE(soundCells(run), 5);
    }

    void anImageReadLostToAResetIsACrash()
    {
        const Environment planted({{"FAULT", "reset"}, {"FAULT_STAGE", "read"}, {"FAULT_TEXT", "write_imagef"}});
        const Cell cell = onlyCell(
            planFor({.entries = {entryNamed(suiteNamed("images"), "write-unorm8")}, .devices = {faultyDevice()}}));
        QCOMPARE(cell.status, Status::Crashed);
        VERIFY_CONTAINS(cell.message, "CL_OUT_OF_RESOURCES");
    }

    void aSaturatedNanMustBeZeroOnlyFromOpenCl31()
    {
        const std::string wrongAtNan = "= isnan(v0) ? INT_MIN : convert_int_sat(";
        const auto swept = [&](const char* version, const std::string& replacement) {
            return sweptWith("convert_int_sat(x)", "= convert_int_sat(", replacement, deviceOfVersion(version));
        };
        const Figures older = swept("3.0", wrongAtNan);
        QCOMPARE(older.verdict, Verdict::Conforms);
        QVERIFY(older.excluded.specialMismatches > 0);
        QVERIFY(swept("3.1", wrongAtNan).proof.value().inputs[0].isNan());
        QCOMPARE(swept("3.0", "= isinf(v0) ? 0 : convert_int_sat(").verdict, Verdict::Violates);

        const Environment planted = plant("= convert_int_sat(", wrongAtNan);
        QCOMPARE(verdictAt("convert_int_sat(x)", "x=nan", deviceOfVersion("3.0")), Verdict::Unspecified);
    }

    void unsafeMathWaivesTheEdgeCasesOfNormalizeAndLength()
    {
        {
            const Environment planted =
                plant("normalize(v0)", "(dot(v0, v0) == 0 ? as_float(0x7fc00000) : 1.0f) * normalize(v0)");
            for (const unsigned width : {1U, 2U, 3U, 4U}) {
                QCOMPARE(verdictAt("normalize(p)", "p=0", faultyDevice(), "none", width), Verdict::Violates);
            }
            QCOMPARE(verdictAt("normalize(p)", "p=0", faultyDevice(), unsafeMath, 4), Verdict::Unspecified);
        }
        const Environment planted = plant("length(v0)", "sqrt(dot(v0, v0))");
        for (const char* input : {"p=1e-30", "p=1e30"}) {
            QCOMPARE(verdictAt("length(p)", input, faultyDevice(), "none", 2), Verdict::Violates);
            QCOMPARE(verdictAt("length(p)", input, faultyDevice(), unsafeMath, 2), Verdict::Unspecified);
        }
    }

    void aSweepTriesTheZeroVectorAtEveryWidth()
    {
        for (const unsigned width : {2U, 3U, 4U}) {
            const Figures figures =
                sweptWith("normalize(p)", "normalize(v0)", "(all(v0 == 0) ? NAN : 1.0f) * normalize(v0)",
                          faultyDevice(), {.widths = {Width(width)}});
            QCOMPARE(figures.verdict, Verdict::Violates);
            QVERIFY(std::ranges::all_of(figures.proof.value().inputs, [](Scalar lane) { return lane.value() == 0; }));
        }
    }

    void madMayTruncateOnOpenCl12()
    {
        const auto verdictOn = [](const char* version) {
            return sweptWith("mad(a, b, c)", "mad(v0, v1, v2)", "(convert_float_rtz((double)v0 * v1) + v2)",
                             deviceOfVersion(version), {.inputs = {{"1:2"}}})
                .verdict;
        };
        QCOMPARE(verdictOn("1.2"), Verdict::Unspecified);
        QCOMPARE(verdictOn("3.0"), Verdict::Violates);
    }

    void aDeviceThatRoundsToZeroMayStoreHalvesThatWay()
    {
        // Subnormals, infinities and NaN, and rounding toward zero.
        const Device embedded =
            faultyDeviceClaiming({{"FAULT_PROFILE", "EMBEDDED_PROFILE"}, {"FAULT_FLOAT_CONFIG", "0xb"}});
        const auto verdictOf = [](const Device& device, const char* stored) {
            return sweptWith("vstore_half(x, i, out)", "vstore_half(", stored, device).verdict;
        };
        QCOMPARE(verdictOf(embedded, "vstore_half_rtz("), Verdict::Conforms);
        QCOMPARE(verdictOf(embedded, "vstore_half_rte("), Verdict::Conforms);
        QCOMPARE(verdictOf(embedded, "vstore_half_rtp("), Verdict::Violates);
        QCOMPARE(verdictOf(faultyDevice(), "vstore_half_rtz("), Verdict::Violates);
    }

    void hypotWithAZeroMustBeExact()
    {
        const Environment planted = plant("hypot(v0, v1)", "nextafter(hypot(v0, v1), INFINITY)");
        QCOMPARE(verdictAt("hypot(x, y)", "x=-3 y=-0", faultyDevice()), Verdict::Violates);
        QCOMPARE(verdictAt("hypot(x, y)", "x=3 y=4", faultyDevice()), Verdict::Conforms);
        const Figures swept = sweptWith("hypot(x, y)", "hypot(v0, v1)",
                                        "(v1 == 0 && v0 == 1 ? 1 + FLT_EPSILON : hypot(v0, v1))", faultyDevice());
        QCOMPARE(swept.proof.value().inputs[1].value(), 0);
    }

    void anExhaustiveSweepAppliesTheSameRules()
    {
        const auto swept = [](const char* formula, const char* range, const char* options = "none") {
            return onlyCell(sweepPlan(formula, faultyDevice(),
                                      {.optionSets = {OptionSet::parse(options)},
                                       .inputs = {{range}},
                                       .effort = Effort::Exhaustive}))
                .figures.value();
        };
        {
            const Environment planted = plant("= hypot(", "= v0 == 0x1.00123p1f ? 0x1.001232p1f : hypot(");
            QCOMPARE(bitsText(swept("hypot(x, 0.0f)", "x=2:2.01").proof.value().inputs[0]), "0x40000918");
        }
        {
            // The sign of a zero is prescribed for a zero x, and not for a multiple of y.
            const Environment planted = plant("= fmod(", "= v0 == rint(v0) ? 0.0f : fmod(");
            const Figures atMultiple = swept("fmod(x, 0.5f)", "x=-1.01:-0.99");
            QCOMPARE(atMultiple.verdict, Verdict::Conforms);
            QCOMPARE(atMultiple.excluded.specialMismatches, 0U);
            QCOMPARE(bitsText(swept("fmod(x, 0.5f)", "x=-1e-43:1e-43").proof.value().inputs[0]), "0x80000000");
        }
        // The floats of this range are -1 to -4096 times the smallest.
        const Environment planted = plant("= fmax(", "= as_uint(v0) != 0 ? v0 : fmax(");
        const Figures unflushed = swept("fmax(x, 0.0f)", "x=-0x1p-137:-0x1p-149", "-cl-denorms-are-zero");
        QCOMPARE(unflushed.verdict, Verdict::Conforms);
        QCOMPARE(unflushed.excluded.flushed, 4096U);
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
        QCOMPARE(findingsOf(run).front().sentence, "tanh is broken on Faulty CPU: it gives 0.5 at x = 0.5, where the "
                                                   "exact value is 0.46211717. It is broken on no other device.");
        QCOMPARE(soundCells(run), 5);
    }

    void aKernelThatStoresNothingIsUnwritten()
    {
        const Environment planted = plant("out0[i] = tanh(v0);", "if (v0 != 0.5f) out0[i] = tanh(v0);");
        const Figures figures = plantedCell(measure(threeProbes())).figures.value();
        QCOMPARE(figures.excluded.unwritten, 1U);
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
                onlyCell(sweepPlan("exp(x)", faultyDevice(), {.inputs = {{"x=0:2"}, 1025, Spacing::Even}}))
                    .figures.value();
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

REGISTER_TEST(FaultsTest)
#include "faults_test.moc"
