#include "core/basics/base/text.h"
#include "core/diagnosis/advice/advise.h"
#include "core/diagnosis/advice/option_search.h"
#include "core/math/formula/rewritten.h"
#include "core/results/answers/advice/advice_words.h"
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
    return advise({plan, tolerance}).answersOf<Advice>().at(0)->results.at(0);
}

/// What is offered for copying, if that set is recommended on that device for the quick suite.
std::string linesFor(const Device& device, const std::string& options)
{
    const DeviceAdvice result{.device = device.id, .recommended = TriedOptions{OptionSet::parse(options)}};
    Advice advice;
    advice.devices = {device};
    advice.request.suites = {"quick"};
    std::vector<std::string> texts;
    std::ranges::transform(buildLines(advice, result), std::back_inserter(texts), &BuildLine::text);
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
        QVERIFY(guard.mayDeleteTest && !sum.mayDeleteTest);
        for (const TriedOptions& tried : adviceOn("x != x ? 0.0f : x", "-8:8", m_pocl, "none").tried) {
            QVERIFY(!tried.options.enables("-cl-finite-math-only"));
        }
    }

    void addsNoFiniteMathWithoutSayingWhatItAssumes()
    {
        // A device that is right only with finite math.
        const Environment fault = plant("= sqrt(", "=\n#if !__FINITE_MATH_ONLY__\n2 *\n#endif\nsqrt(");
        const DeviceAdvice advice = adviceOn("sqrt(x)", "1:8", faultyDevice(), "none");
        QVERIFY(std::ranges::any_of(advice.tried, &TriedOptions::isWithinTolerance));
        QVERIFY(!advice.recommended && !advice.fastest);

        const Run run =
            advise({.plan = sweepPlan("sqrt(x)", faultyDevice(), {.inputs = {{"1:8"}, 200}}), .matched = hostDevice()});
        const Advice& match = *run.answersOf<Advice>().at(0);
        VERIFY_CONTAINS(conclusionOf(match, match.results.at(0)), "assume that no value is NaN or infinite");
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

    void judgesARewriteByTheFormulasExactValue()
    {
        Plan plan = sweepPlan("x - sin(x)", m_pocl, {.inputs = {{"0.25:0.5"}, 2000}});
        Probe& probe = plan.probes.front();
        probe.formula = parseRewrite("x * x * x / 6", probe.formula);
        Run run = Run::of(plan);
        measure(plan, {.cellFinished = [&](const Cell& cell) { run.put(cell); }});
        // The next term is x^5 / 120, so at 0.5 the series is 1.26% off.
        QVERIFY(std::fabs(run.cells.begin()->second->figures->scaledError.value() - 0.01258) < 1e-4);
    }

    void refusesARewriteThatIsWithinTheToleranceButWorseSomewhere()
    {
        // The scaled error does not see results this small.
        const Environment fault = plant("tanh(", "(fabs(v0) > 1e-3f && fabs(v0) < 1e-2f ? 1.001f : 1.0f) * tanh(");
        const DeviceAdvice advice = adviceOn("sin(x) * (exp(x) - exp(-x)) / (exp(x) + exp(-x))", "-100:100",
                                             faultyDevice(), "none", Tolerance{Metric::Scaled, 1e-3});
        const TriedRemedy& rewrite = advice.remedies.at(0);
        VERIFY_CONTAINS(rewrite.formula, "tanh(x)");
        QVERIFY(rewrite.error.value() < 1e-3 && !rewrite.isBetter && !rewrite.isRecommended);
        QVERIFY(std::fabs(rewrite.worseAt.value().inputs.at(0).lanes.at(0).value()) < 1e-2);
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

    void prefersTheAskedOptionsThatSamplesCanVouchFor()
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
                        .answersOf<Advice>()
                        .at(0);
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
                .answersOf<Advice>()
                .at(0)
                ->results.at(0);
        };
        const DeviceAdvice found = matchOf("x * x + y");
        QVERIFY(found.tried.front().differing > 0U);
        QCOMPARE(found.recommended.value().options.text(), "fp-contract-off");
        QCOMPARE(found.recommended->differing, 0U);

        const DeviceAdvice closest = matchOf("erf(x * x - y)");
        QVERIFY(closest.recommended.value().differing > 0U &&
                closest.recommended->differing < closest.tried.front().differing);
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

    /// The story of the GELU example, with its fault planted: relaxed math makes erf too rough for 1 + erf(x).
    void findsWhyGeluBreaksUnderTheLegacyOptions()
    {
        const Environment fault = plant("erf(", "\n#ifdef __FAST_RELAXED_MATH__\n0.999f *\n#endif\nerf(");
        const DeviceAdvice advice =
            adviceOn("0.5f * x * (1.0f + erf(x * 0.70710678f))", "-4:4", faultyDevice(), "legacy");
        QVERIFY(!advice.isWithinTolerance);
        QCOMPARE(join(advice.culprits, " "), "-cl-fast-relaxed-math");
        const TriedOptions best = advice.recommended.value();
        QVERIFY(best.error.value() <= 1e-4 && !best.options.enables("-cl-fast-relaxed-math"));
    }

private:
    Device m_pocl;
};

REGISTER_TEST(AdviseTest)
#include "advise_test.moc"
