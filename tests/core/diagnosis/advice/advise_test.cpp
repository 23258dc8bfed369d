#include "core/basics/base/text.h"
#include "core/diagnosis/advice/advise.h"
#include "core/diagnosis/advice/option_search.h"
#include "core/results/report/build_lines.h"
#include "core/results/store/run_file.h"
#include "core/results/summary/findings.h"
#include "tests/support/drivers.h"
#include "tests/support/registry.h"
#include "tests/support/samples.h"

#include <QTest>

using namespace ulpscope;
using namespace ulpscope::testing;

namespace {

DeviceAdvice adviceOn(const std::string& formula, const std::string& range, const Device& device,
                      const std::string& options, std::optional<Tolerance> tolerance = {})
{
    const Plan plan =
        sweepPlan(formula, device, {.optionSets = {OptionSet::parse(options)}, .inputs = {{range}, 2000}});
    return advise({plan, tolerance}).advice.at(0)->results.at(0);
}

/// What is offered for copying, if that set is recommended on that device for the quick suite.
std::string linesFor(const Device& device, const std::string& options)
{
    const DeviceAdvice result{.device = device.id, .recommended = TriedOptions{OptionSet::parse(options)}};
    std::vector<std::string> texts;
    std::ranges::transform(buildLines({.devices = {device}, .suite = "quick"}, result), std::back_inserter(texts),
                           &BuildLine::text);
    return join(texts, " | ");
}

} // namespace

class AdviseTest : public QObject {
    Q_OBJECT

private slots:
    void initTestCase() { m_pocl = installedDevice("pocl").value(); }

    void findsTheOptionThatDoesTheDamage()
    {
        const DeviceAdvice advice = adviceOn("x * 1e-20f * 1e-20f * 1e30f", "1:8", m_pocl,
                                             "-cl-mad-enable -cl-denorms-are-zero -cl-no-signed-zeros");
        QVERIFY(!advice.isWithinTolerance);
        QCOMPARE(join(advice.culprits, " "), "-cl-denorms-are-zero");
        const TriedOptions best = advice.recommended.value();
        QVERIFY(best.error.value() <= 1e-4 && best.relativeTime.value() > 0);
        QCOMPARE(best.options.text(), "-cl-mad-enable -cl-no-signed-zeros");
    }

    void findsOptionsThatDoItOnlyTogether()
    {
        const Environment fault = plant("= sqrt(", "=\n#if defined(A) && defined(C)\n2 *\n#endif\nsqrt(");
        const DeviceAdvice advice =
            adviceOn("sqrt(x)", "1:8", faultyDevice(), "-D A -DB -DC", Tolerance{Metric::Ulp, 3});
        QCOMPARE(join(advice.culprits, ", "), "-D A, -DC");
    }

    void keepsWhatTheExactValueCannotSee()
    {
        const DeviceAdvice sum =
            adviceOn("float s = x + y; y - (s - x)", "-8:8", m_pocl, "-cl-mad-enable -cl-unsafe-math-optimizations");
        QCOMPARE(join(sum.culprits, " "), "-cl-unsafe-math-optimizations");
        QVERIFY(!sum.recommended.value().options.enables("-cl-unsafe-math-optimizations"));
        QVERIFY(sum.remedies.empty());
        const DeviceAdvice guard = adviceOn("x != x ? 0.0f : x", "-8:8", m_pocl, "-cl-finite-math-only");
        QVERIFY(!guard.recommended.value().options.enables("-cl-finite-math-only"));
        VERIFY_CONTAINS(guard.sentence, "delete that test");
        for (const TriedOptions& tried : adviceOn("x != x ? 0.0f : x", "-8:8", m_pocl, "none").tried) {
            QVERIFY(!tried.options.enables("-cl-finite-math-only"));
        }
    }

    void blamesNoOptionForAFormulasOwnError()
    {
        const DeviceAdvice advice = adviceOn("exp(x) - 1.0f", "1e-7:1e-4", m_pocl, "-cl-mad-enable");
        QVERIFY(!advice.isWithinTolerance && advice.culprits.empty() && !advice.recommended);
        const auto remedy = std::ranges::find_if(advice.remedies, &TriedRemedy::isRecommended);
        QVERIFY(remedy != advice.remedies.end());
        QCOMPARE(remedy->formula, "expm1(x)");
        QVERIFY(remedy->error.value() < 4e-7 && remedy->relativeTime);
    }

    void recommendsNoRemedyThatBreaksTheTolerance()
    {
        const DeviceAdvice advice =
            adviceOn("exp(x) - 1.0f", "1e-7:1e-4", m_pocl, "none", Tolerance{Metric::Scaled, 1e-9});
        QVERIFY(std::ranges::any_of(advice.remedies, &TriedRemedy::isBetter));
        QVERIFY(std::ranges::none_of(advice.remedies, &TriedRemedy::isRecommended));
    }

    void changesNothingThatKeepsTheTolerance()
    {
        const DeviceAdvice advice = adviceOn("exp(x) * x + sqrt(x)", "1:8", m_pocl, "-cl-opt-disable");
        QCOMPARE(advice.recommended.value().options.text(), "-cl-opt-disable");
        QVERIFY(!advice.remedies.empty() && std::ranges::none_of(advice.remedies, &TriedRemedy::isRecommended));
    }

    void prefersTheAskedLibertiesThatSamplesCanVouchFor()
    {
        const auto preferred = [](const std::string& asked, const std::string& keeping) {
            std::vector<OptionSet> sets;
            std::ranges::transform(split(keeping, ','), std::back_inserter(sets), OptionSet::parse);
            return preferredSet(OptionSet::parse(asked), sets).label();
        };
        QCOMPARE(preferred("legacy", "none,mad,flush,finite,unsafe,safe"), "safe");
        QCOMPARE(preferred("legacy", "none,safe,legacy"), "legacy");
        QCOMPARE(preferred("flush", "safe,mad,none"), "none");
    }

    void theDefaultToleranceSuitsTheType()
    {
        const auto adviceIn = [&](const std::vector<ScalarType>& types) {
            return *advise({sweepPlan("sqrt(x)", hostDevice(), {.types = types, .inputs = {{"1:8"}, 500}})})
                        .advice.at(0);
        };
        QCOMPARE(adviceIn({ScalarType::Float}).tolerance.limit, 1e-4);
        QCOMPARE(adviceIn({ScalarType::Double}).tolerance.limit, 1e-9);
        QCOMPARE(adviceIn({ScalarType::Half}).tolerance.limit, 1e-2);
        VERIFY_CONTAINS(refusalOf([&] { adviceIn({ScalarType::Float, ScalarType::Double}); }), "give a tolerance");
    }

    void matchFindsTheOptionsThatGiveAnotherDevicesBits()
    {
        if (!m_pocl.claims.types.at(ScalarType::Float).has(FpFeature::Fma)) {
            QSKIP("This is for a processor that fuses.");
        }
        const auto matchOf = [&](const std::string& formula) {
            return advise({.plan = sweepPlan(formula, m_pocl, {.inputs = {{"-8:8"}, 2000}}), .matched = hostDevice()})
                .advice.at(0)
                ->results.at(0);
        };
        const DeviceAdvice found = matchOf("x * x + y");
        QVERIFY(found.tried.front().differing > 0U);
        QCOMPARE(found.recommended.value().options.text(), "fp-contract-off");
        QCOMPARE(found.recommended->differing, 0U);

        const DeviceAdvice closest = matchOf("erf(x * x - y)");
        QVERIFY(closest.recommended.value().differing > 0U &&
                closest.recommended->differing < closest.tried.front().differing);
        VERIFY_CONTAINS(closest.sentence, "still differ");
    }

    void saysWhatToBuildWithInTheDevicesOwnTerms()
    {
        const Device cuda{.api = Api::Cuda, .kind = DeviceKind::Gpu};
        QCOMPARE(linesFor({}, "fp-contract-off"), "#pragma OPENCL FP_CONTRACT OFF");
        QCOMPARE(linesFor({}, "fp-contract-off -cl-denorms-are-zero"),
                 "-cl-denorms-are-zero | #pragma OPENCL FP_CONTRACT OFF");
        QCOMPARE(linesFor(cuda, "fp-contract-off -cl-denorms-are-zero"), "--fmad=false --ftz=true");
    }

    void anselsLineIsOnlyForOpenClGpus()
    {
        const Device gpu{.name = "Intel(R) UHD Graphics 630", .kind = DeviceKind::Gpu};
        QCOMPARE(linesFor(gpu, "mad"), "-cl-mad-enable | cldevice_v4/*/intelruhdgraphics630/building=-cl-mad-enable | "
                                       "~/.cache/ansel/cached_kernels_for_*");
        QCOMPARE(linesFor(gpu, "fp-contract-off"), "#pragma OPENCL FP_CONTRACT OFF");
        QCOMPARE(linesFor({.kind = DeviceKind::Cpu}, "mad"), "-cl-mad-enable");
    }

    void theShippedExamplesTellTheirStories_data()
    {
        QTest::addColumn<QString>("example");
        QTest::addColumn<QString>("words");
        QTest::newRow("not rounding") << "normalisation" << "Rounding is not the cause of 1.293604";
        QTest::newRow("one ULP") << "normalisation"
                                 << "1 ULP from IEEE's 1.293387. The cause is an approximate division";
        QTest::newRow("cure") << "normalisation" << "Build with -cl-fp32-correctly-rounded-divide-sqrt.";
        QTest::newRow("digit") << "truncation" << "5.2 is not a float";
        QTest::newRow("gelu") << "gelu-legacy-options" << "The culprit is -cl-fast-relaxed-math.";
        QTest::newRow("uchar") << "conversions-and-images"
                               << "convert_uchar clamps on NVIDIA H100 80GB HBM3 (OpenCL), and wraps on PoCL CPU";
        QTest::newRow("filter") << "conversions-and-images" << "8 bits (257 values) on NVIDIA";
        QTest::newRow("match") << "cuda-vs-opencl" << "Built with -cl-fp32-correctly-rounded-divide-sqrt,";
    }

    void theShippedExamplesTellTheirStories()
    {
        QFETCH(QString, example);
        QFETCH(QString, words);
        std::string all;
        for (const Finding& finding :
             findingsOf(loadRun(ULPSCOPE_SOURCE_DIR "/resources/examples/" + example.toStdString() + ".ulprun"))) {
            all += finding.sentence + "\n";
        }
        VERIFY_CONTAINS(all, words.toStdString());
    }

private:
    Device m_pocl;
};

REGISTER_TEST(AdviseTest)
#include "advise_test.moc"
