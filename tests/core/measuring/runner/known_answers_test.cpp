#include "core/basics/number/scalar_text.h"
#include "core/results/answers/answer_kinds.h"
#include "core/results/store/run_file.h"
#include "core/results/summary/findings.h"
#include "core/results/summary/wording.h"
#include "tests/support/drivers.h"
#include "tests/support/registry.h"
#include "tests/support/samples.h"

#include <QTest>

using namespace ulpscope;
using namespace ulpscope::testing;

namespace {

const Cell& cellOf(const Run& run, const std::string& probe, const std::string& options = "none", unsigned width = 1)
{
    const auto place = std::ranges::find(run.plan.probes, probe, &Probe::name) - run.plan.probes.begin();
    return *run.cells.at({ProbeId(place), Width(width), run.plan.devices.front().id, OptionSet::parse(options)});
}

/// The probes whose scaled error is more than 1% from a column of the table, or an empty string.
std::string deviations(const Run& run, const std::string& column, const std::string& options)
{
    std::string found;
    for (const ResourceRow& row : dataTable("quick-suite.tsv")) {
        const double measured = cellOf(run, row.at("probe"), options).figures.value().scaledError.value();
        found += std::fabs(measured / static_cast<double>(*parseReal(row.at(column))) - 1) > 0.01
                     ? row.at("probe") + " "
                     : "";
    }
    return found;
}

Run measureSuite(const std::string& suite, const std::vector<std::string>& probes, Request request)
{
    for (const CatalogueEntry& entry : suiteNamed(suite).entries) {
        if (probes.empty() || std::ranges::count(probes, entry.name) > 0) {
            request.entries.push_back(entry);
        }
    }
    Plan plan = planFor(request);
    plan.observesBehaviour = false;
    return measure(plan);
}

std::optional<Device> knownDevice(const std::string& platform, const std::string& version)
{
    const auto device = installedDevice(platform);
    return device && device->driverVersion.starts_with(version) ? device : std::nullopt;
}

constexpr const char* fast = "-cl-fast-relaxed-math";
constexpr const char* otherVersion = "The known answers are for a driver version that is not installed.";

} // namespace

class KnownAnswersTest : public QObject {
    Q_OBJECT

private slots:
    void initTestCase() { qputenv("CL_CONFIG_CPU_TARGET_ARCH", "core-avx2"); }

    void theQuickSuiteMatches_data()
    {
        QTest::addColumn<QString>("platform");
        QTest::addColumn<QString>("version");
        QTest::newRow("PoCL") << "pocl" << "3.1";
        QTest::newRow("Rusticl") << "rusticl" << "22.3";
        QTest::newRow("Intel") << "intel" << "2026";
    }

    void theQuickSuiteMatches()
    {
        QFETCH(QString, platform);
        QFETCH(QString, version);
        const auto device = knownDevice(platform.toStdString(), version.toStdString());
        if (!device) {
            QSKIP(otherVersion);
        }
        const Run run =
            measureSuite("quick", {}, {.devices = {*device}, .optionSets = {OptionSet(), OptionSet::parse(fast)}});
        QCOMPARE(deviations(run, platform.toStdString(), "none"), "");
        QCOMPARE(cellOf(run, "gelu").figures->count, 200000U);
        if (platform == "intel") {
            QCOMPARE(deviations(run, "intel-relaxed", fast), "");
            VERIFY_CONTAINS(findingsOf(run).front().sentence,
                            "gelu is broken on Intel CPU with -cl-fast-relaxed-math: 5.6% off");
        } else {
            QCOMPARE(cellOf(run, "gelu", fast).figures->grade, Grade::Ok);
        }
    }

    void theShippedGpuRunsMatch()
    {
        const Run quick = loadRun(ULPSCOPE_SOURCE_DIR "/resources/examples/cpu-vs-gpu.ulprun");
        QCOMPARE(deviations(quick, "nvidia", "none"), "");
        QCOMPARE(deviations(quick, "nvidia-relaxed", fast), "");

        const Run all = loadRun(ULPSCOPE_SOURCE_DIR "/resources/examples/every-float.ulprun");
        for (const auto& [name, ulps, size] : {std::tuple{"exp", 1.9310, 0x415e6398U},
                                               {"log", 0.8642, 0x3f23b4abU},
                                               {"sin", 1.4994, 0x4a47ae3bU},
                                               {"erf", 1.1399, 0x3f810197U}}) {
            const Figures& figures = cellOf(all, name).figures.value();
            QVERIFY(std::fabs(figures.maxUlp->value - ulps) < 5e-5);
            QCOMPARE(figures.worst->inputs[0].bits().value & 0x7fffffff, size);
        }
    }

    void findsPoclsVectorSineAndZeroSignUnprompted()
    {
        const auto pocl = knownDevice("pocl", "3.1");
        if (!pocl) {
            QSKIP(otherVersion);
        }
        const Run run =
            measureSuite("builtins", {"sin", "sinpi"},
                         {.devices = {*pocl}, .types = {ScalarType::Float}, .widths = {Width(1), Width(2)}});
        QCOMPARE(cellOf(run, "sin").figures->verdict, Verdict::Conforms);
        QCOMPARE(std::get<WithinLimit>(cellOf(run, "sin").figures->reason).limit.bound, 4);
        VERIFY_CONTAINS(reasonText(run.plan, cellOf(run, "sin")), "sampled");
        const Witness proof = cellOf(run, "sin", "none", 2).figures->proof.value();
        QVERIFY(std::fabs(proof.results[0].value() - std::sin(proof.inputs[0].value())) > 1e-3);
        QVERIFY(!(std::fabs(proof.lanes.at(1 - proof.lane)[0].value()) < 8388608));
        QCOMPARE(reasonText(run.plan, cellOf(run, "sinpi")),
                 "At x = 1 (0x3f800000) the result is -0 (0x80000000); the specification prescribes +0.");
    }

    void doesNotAccuseRusticlsPermittedFlush()
    {
        const Cell cell =
            onlyCell(sweepPlan("erfc(x)", installedDevice("rusticl").value(), {.inputs = {{"x=9.5:10"}, 1001}}));
        QCOMPARE(cell.figures->verdict, Verdict::Conforms);
        QVERIFY(cell.figures->excluded.flushed > 900);
    }

    void whatADeviceLacksIsUnsupportedWithTheReason()
    {
        const Run run = measureSuite(
            "builtins", {"cross", "native_sin"},
            {.devices = {installedDevice("pocl").value()}, .types = {ScalarType::Double}, .widths = {Width(8)}});
        VERIFY_CONTAINS(cellOf(run, "cross", "none", 8).message, "widths 3 to 4");
        VERIFY_CONTAINS(cellOf(run, "native_sin", "none", 8).message, "float only");
        const Cell cell =
            onlyCell(sweepPlan("exp(x)", installedDevice("rusticl").value(), {.types = {ScalarType::Double}}));
        QCOMPARE(cell.status, Status::Unsupported);
        VERIFY_CONTAINS(cell.message, "no double");
    }

    void geometricAndTwoOutputFunctionsConformOnPocl()
    {
        const Run run = measureSuite("builtins", {"cross", "dot", "frexp", "ilogb", "remquo"},
                                     {.devices = {installedDevice("pocl").value()},
                                      .types = {ScalarType::Float},
                                      .widths = {Width(3)},
                                      .inputs = {.samples = 5000}});
        for (const auto& [key, cell] : run.cells) {
            QVERIFY2(cell->figures.value().verdict == Verdict::Conforms, reasonText(run.plan, *cell).c_str());
        }
        QVERIFY(run.plan.devices[0].claims.ilogb.has_value());
    }

    void blamesAFormulaThatOverflowsOnTheWay()
    {
        const Run run = measure(sweepPlan("log(1.0f + exp(x))", hostDevice(), {.inputs = {{"x=0:100"}, 200}}));
        VERIFY_CONTAINS(findingsOf(run).front().sentence, "the formula is at fault, not the device");
    }

    void theScaleIsThatOfTheResultAlone()
    {
        const auto figuresOf = [](const char* formula) {
            return onlyCell(sweepPlan(formula, hostDevice(), {.inputs = {{"x=1:1000"}, 500}})).figures.value();
        };
        QCOMPARE(figuresOf("frexp(x, &e) * 1e-6f + 1.0f - 1.0f").grade, Grade::Broken);
        QCOMPARE(figuresOf("(x + 1e4f) - 1e4f - x").scaledError, std::nullopt);
    }

    void blamesAFormulaThatCancels()
    {
        const Run run = measure(sweepPlan("(1.0f - cos(x)) / (x * x)", hostDevice(), {.inputs = {{"x=1e-5:1"}, 1000}}));
        VERIFY_CONTAINS(findingsOf(run).front().sentence, "the formula is at fault, not the device");
    }
};

REGISTER_TEST(KnownAnswersTest)
#include "known_answers_test.moc"
