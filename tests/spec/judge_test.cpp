#include "core/formula/parser.h"
#include "core/measure/assessment.h"
#include "core/number/scalar_text.h"
#include "core/probe/random.h"
#include "core/spec/flag_names.h"
#include "tests/support/samples.h"

#include <QTest>
#include <rapidcheck.h>

using namespace ulpscope;
using namespace ulpscope::testing;

namespace {

using enum ScalarType;
using enum Standing;

constexpr FpConfig strictConfig{0xbf};
constexpr FpConfig flushingConfig{0x06};
constexpr FpConfig truncatingConfig{0x0b};
constexpr const char* relaxed = "-cl-fast-relaxed-math -cl-std=CL3.0";

struct Setting {
    std::string options = "none";
    ScalarType type = Float;
    FpConfig config = strictConfig;
    bool isEmbedded = false;
    unsigned width = 1;
    std::optional<IlogbMacros> ilogb;
};

/// Judges one made-up result the way that a run does, shortcuts included.
Assessment assessed(const std::string& text, const Row& inputs, const Row& results, const Setting& setting)
{
    const Formula formula = parseFormula(text, setting.type);
    const Claims claims{true, setting.isEmbedded, {{setting.type, setting.config}}, setting.ilogb};
    Table inputTable;
    Results resultTable;
    appendRow(inputTable, inputs);
    appendRow(resultTable.values, results);
    return {std::make_shared<const Reference>(formula, Width(setting.width), inputTable),
            Judge(formula, Width(setting.width), claims, OptionSet::parse(setting.options)), resultTable, 0};
}

Assessment assessed(const std::string& text, const std::string& inputs, const std::string& results,
                    const Setting& setting = {})
{
    const Calculation calculation = lower(parseFormula(text, setting.type), Width(setting.width));
    return assessed(text, rowFrom(inputs, calculation.inputTypes), rowFrom(results, calculation.outputTypes()),
                    setting);
}

Standing standing(const std::string& formula, const std::string& inputs, const std::string& results,
                  const Setting& setting = {})
{
    return assessed(formula, inputs, results, setting).errors().front().standing;
}

double ulps(const std::string& formula, const std::string& inputs, const std::string& results,
            const Setting& setting = {})
{
    return assessed(formula, inputs, results, setting).certified(0).in(Metric::Ulp);
}

} // namespace

class JudgeTest : public QObject {
    Q_OBJECT

private slots:
    void trap1TheReferenceIsNeverRoundedFirst()
    {
        // e is 0x1.5bf0a8b1457695355fb8ap1: 0.3255 ULP above the nearest double, which a double reference would miss.
        QVERIFY(std::fabs(ulps("exp(x)", "1", "0x1.5bf0a8b145769p1", {.type = Double}) - 0.325531) < 1e-6);
        // sin(pi * x) with a rounded pi is not 1 here.
        QCOMPARE(ulps("sinpi(x)", "1000000000000000.5", "1", {.type = Double}), 0);
    }

    void trap2TheUlpIsThatOfTheExactValue()
    {
        QCOMPARE(ulps("x + y", "1 0", "0x1.000002p0"), 2);
        QCOMPARE(ulps("x + y", "1 0", "0x1.fffffep-1"), 1);
        QCOMPARE(ulps("x + y", "1 0x1p-30", "1"), 0x1p-7);
        QCOMPARE(ulps("x + y", "0 0", "0x1p-149"), 1);
        QCOMPARE(ulps("x + y", "0x1.fffffep127 0", "inf"), 1);
    }

    void trap3CorrectRoundingMeansTheOnceRoundedValue()
    {
        QCOMPARE(standing("x + y", "1 0x1p-25", "1"), Passes);
        QCOMPARE(standing("x + y", "1 0x1p-24", "1"), Passes);
        QCOMPARE(standing("x + y", "1 0x1p-24", "0x1.000002p0"), Violates);
        QCOMPARE(standing("x + y", "1 0x1.8p-11", "1", {.type = Half, .config = truncatingConfig}), Passes);
        QCOMPARE(standing("x + y", "1 0x1.8p-11", "0x1.004p0", {.type = Half, .config = truncatingConfig}), Violates);
    }

    void trap4AFlushPassesOnlyWherePermitted()
    {
        QCOMPARE(standing("erfc(x)", "9.75", "0", {.config = flushingConfig}), Passes);
        QCOMPARE(standing("erfc(x)", "9.75", "-0", {.options = "-cl-denorms-are-zero"}), Passes);
        QCOMPARE(standing("erfc(x)", "9.75", "0"), Violates);
        QCOMPARE(standing("log(x)", "1e-40", "-inf", {.config = flushingConfig}), Passes);
        QCOMPARE(standing("log(x)", "1e-40", "-inf"), Violates);
        QCOMPARE(standing("half_log(x)", "1e-40", "-inf"), Passes);
        QCOMPARE(standing("x / y", "1 1e-40", "-inf", {.config = flushingConfig}), Passes);
        QCOMPARE(standing("x * y", "1e-310 1", "0", {.type = Double, .config = flushingConfig}), Violates);
        QCOMPARE(standing("x * y", "1e-30 1", "0", {.config = flushingConfig}), Violates);
        QCOMPARE(standing("nextafter(x, y)", "0 1", "0x1p-126", {.config = flushingConfig}), Passes);
        QCOMPARE(assessed("erfc(x)", "9.75", "0", {.config = flushingConfig}).worst(Metric::Ulp), std::nullopt);
    }

    void trap5NanAndOverflowAreDecidedBeforeComparing()
    {
        QCOMPARE(standing("exp(x)", "0.5", "nan"), Violates);
        QCOMPARE(standing("log(x)", "-2", "0xffc12345"), Passes);
        QCOMPARE(standing("log(x)", "-2", "0.7"), Violates);
        QCOMPARE(standing("hypot(x, y)", "0x1.fffffcp127 2", "inf"), Passes);
        QCOMPARE(standing("hypot(x, y)", "0x1.fffff0p127 2", "inf"), Violates);
        QCOMPARE(standing("exp(x)", "1e30", "inf"), Passes);
        QCOMPARE(standing("fmax(x, y)", "0x7f800001 2", "nan"), Unjudged);
    }

    void trap6SpecialValuesBindUnlessWaived()
    {
        QCOMPARE(standing("sinpi(x)", "1", "-0"), Violates);
        QCOMPARE(standing("sinpi(x)", "1", "-0", {.options = "-cl-no-signed-zeros"}), Passes);
        QCOMPARE(standing("cos(x)", "0", "0x1.fffffep-1"), Violates);
        QCOMPARE(standing("pow(x, 0.0f)", "3", "0x1.fffffep-1"), Violates);
        QCOMPARE(standing("cos(x)", "0", "0x1.fffffep-1", {.options = relaxed}), Passes);
        QCOMPARE(standing("acospi(x)", "0", "0x1.000002p-1"), Passes);
        QCOMPARE(standing("exp(x)", "inf", "1", {.options = "-cl-finite-math-only"}), Unjudged);
        QCOMPARE(standing("fmax(x, y)", "0 -0", "-0"), Passes);
        QCOMPARE(standing("x * y", "-0 2", "0", {.isEmbedded = true}), Passes);
        QCOMPARE(standing("remainder(x, y)", "0.5 1e-40", "-0", {.config = flushingConfig}) == Violates, false);
    }

    void trap7TheColumnFollowsOptionsLanguageTypeAndProfile()
    {
        // 1/3 is 0x1.555555...p-2, so these are 0.67 and 2.67 ULP below it.
        const std::string near = "0x1.555554p-2";
        const std::string far = "0x1.555550p-2";
        const std::string exactDivide = "-cl-fp32-correctly-rounded-divide-sqrt";
        QCOMPARE(standing("x / y", "1 3", near), Passes);
        QCOMPARE(standing("x / y", "1 3", near, {.options = exactDivide}), Violates);
        QCOMPARE(standing("x / y", "1 3", near, {.options = exactDivide, .config = flushingConfig}), Passes);
        QCOMPARE(standing("x / y", "1 3", far), Violates);
        QCOMPARE(standing("x / y", "1 3", far, {.isEmbedded = true}), Passes);
        QCOMPARE(standing("x / y", "1 3", far, {.options = relaxed}), Violates);
        QCOMPARE(standing("x / y", "1 3", far, {.options = "-cl-fast-relaxed-math"}), Unjudged);
        QCOMPARE(standing("x / y", "1 3", "0.3", {.options = relaxed, .type = Double}), Unjudged);
        QCOMPARE(standing("x / y", "1 3", far, {.options = "-cl-finite-math-only -cl-std=CL3.0"}), Violates);
        QCOMPARE(standing("x * y", "1e-40 1", "0", {.options = relaxed}), Passes);
        QCOMPARE(standing("x / y", "1 3", far, {.options = "-D x=y"}), Unjudged);
    }

    void trap8AbsoluteBoundsDomainsAndDerivedForms()
    {
        QCOMPARE(standing("sin(x)", "0.001", "0.0014", {.options = relaxed}), Passes);
        QCOMPARE(standing("sin(x)", "0.001", "0.0015", {.options = relaxed}), Violates);
        QCOMPARE(standing("sin(x)", "4", "0.5", {.options = relaxed}), Unjudged);
        QCOMPARE(standing("expm1(x)", "1e-10", "0", {.options = relaxed}), Excused);
        // e^10 is 0x1.5829dcf95p14, and its relaxed limit is 3 + 20 ULP.
        QCOMPARE(standing("exp(x)", "10", "0x1.582a0ap14", {.options = relaxed}), Passes);
        QCOMPARE(standing("exp(x)", "10", "0x1.582a0cp14", {.options = relaxed}), Violates);
        QCOMPARE(standing("dot(p, q)", "3 3 3 -3", "3e-6", {.width = 2}), Passes);
        QCOMPARE(standing("dot(p, q)", "3 3 3 -3", "4e-6", {.width = 2}), Violates);
    }

    void trap9WhatHasNoLimitGetsNoVerdict()
    {
        QCOMPARE(standing("native_sin(x)", "1e8", "-0"), Unjudged);
        QCOMPARE(standing("native_log(x)", "-1", "3"), Unjudged);
        QCOMPARE(standing("lgamma(x)", "3", "0.7"), Unjudged);
        QCOMPARE(standing("mad(a, b, c)", "2 3 4", "11", {.type = Double}), Unjudged);
        QCOMPARE(standing("mad(a, b, c)", "2 3 4", "11"), Violates);
        QCOMPARE(standing("clamp(x, lo, hi)", "2 5 3", "2"), Unjudged);
        QCOMPARE(standing("half_sin(x)", "1e6", "0.5"), Unjudged);
        QCOMPARE(standing("half_sqrt(x)", "9", "3.001"), Passes);
        QCOMPARE(standing("sqrt(x)", "9", "3.004", {.type = Half}), Violates);
    }

    void trap10OnlyTheOperationItselfIsJudged()
    {
        const std::string inputs = "0x1.001p0 0x1.001p0 -0x1.002p0";
        QCOMPARE(standing("x * y + z", inputs, "0x1p-24"), Passes);
        QCOMPARE(standing("x * y + z", inputs, "0"), Passes);
        QCOMPARE(standing("x * y + z", inputs, "0x1p-23"), Violates);
        QCOMPARE(standing("x * y + z", inputs, "0x1p-24", {.options = "fp-contract-off"}), Violates);
        QCOMPARE(standing("fma(x, y, z)", inputs, "0"), Violates);
        QCOMPARE(standing("x * 0.1", "9", "0x3f666667"), Unjudged);
        QCOMPARE(standing("x * y + z", "-0 2 0", "-0", {.options = "fp-contract-off"}), Violates);
        QCOMPARE(standing("x * y + z", "-0 2 0", "-0", {.options = "fp-contract-off -cl-no-signed-zeros"}), Passes);
        QCOMPARE(standing("x * y + z", inputs, "-0", {.options = "-cl-no-signed-zeros"}), Passes);
        QCOMPARE(standing("x * 0.1f + x", "1.5", "1.6500003", {.options = relaxed}), Unjudged);
    }

    void theFlagsThatCodeNamesAreInTheCatalogue()
    {
        using namespace opencl_flags;
        using namespace cuda_flags;
        for (const char* flag :
             {madEnable, noSignedZeros, denormsAreZero, finiteMath, unsafeMath, fastRelaxedMath, correctDivideSqrt,
              floatConstants, fastMath, fused, unfused, flushToZero, roughDivide, roughSqrt}) {
            QCOMPARE(OptionSet::parse(flag).unknownFlag(), "");
        }
    }

    void integerOutputsMayHaveSeveralRightAnswers()
    {
        QCOMPARE(standing("remquo(x, y, &quo)", "-1000 1", "-0 -1000"), Passes);
        QCOMPARE(standing("remquo(x, y, &quo)", "-1000 1", "-0 -104"), Passes);
        QCOMPARE(standing("remquo(x, y, &quo)", "-1000 1", "-0 104"), Violates);
        QCOMPARE(standing("ilogb(x)", "0", "-2147483647", {.ilogb = IlogbMacros{-INT_MAX, INT_MAX}}), Passes);
        QCOMPARE(standing("ilogb(x)", "0", "-2147483648", {.ilogb = IlogbMacros{-INT_MAX, INT_MAX}}), Violates);
        QCOMPARE(standing("ilogb(x)", "nan", "2147483647", {.ilogb = IlogbMacros{INT_MIN, INT_MAX}}), Passes);
    }

    void anErrorOfExactlyTheLimitPasses()
    {
        QCOMPARE(standing("sqrt(x)", "9", "0x1.800006p1"), Passes);
        QCOMPARE(standing("sqrt(x)", "9", "0x1.800008p1"), Violates);
        // These exact values are a hair above 3, so that a result 4 steps up is within 4 ULP and one 4 steps down is
        // not.
        QCOMPARE(standing("hypot(x, y)", "3 0x1p-500", "0x1.8000000000004p1", {.type = Double}), Passes);
        QCOMPARE(standing("hypot(x, y)", "3 0x1p-20", "0x1.7ffff8p1"), Violates);
    }

    void everyPrescribedValuePassesAndItsNeighboursDoNot()
    {
        for (const ResourceRow& row : dataTable("special-values.tsv")) {
            const std::string formula = findBuiltin(row.at("name"))->probeFormula();
            for (const ScalarType type : floatingTypes) {
                if (missingFromOpenCl(parseFormula(formula, type), Width(1))) {
                    continue;
                }
                const std::string label = row.at("name") + " " + row.at("inputs") + " in " + std::string(nameOf(type));
                const Calculation calculation = lower(parseFormula(formula, type), Width(1));
                const Row inputs = rowFrom(row.at("inputs"), calculation.inputTypes);
                const Row right = rowFrom(row.at("outputs"), calculation.outputTypes());
                const SampleError error = assessed(formula, inputs, right, {.type = type}).certified(0);
                QVERIFY2(error.standing != Violates && error.outcome == Outcome::Measured && error.in(Metric::Ulp) == 0,
                         label.c_str());
                for (std::size_t output = 0; output < right.size(); ++output) {
                    for (const int steps : {-1, 1}) {
                        Row wrong = right;
                        wrong[output] =
                            right[output].isNan() ? Scalar::rounded(type, steps) : right[output].neighbour(steps);
                        const bool mayBeInexact = row.at("name") == "normalize" && std::fabs(right[0].value()) == 1;
                        QVERIFY2(mayBeInexact ||
                                     assessed(formula, inputs, wrong, {.type = type}).errors()[0].standing == Violates,
                                 label.c_str());
                    }
                }
            }
        }
    }

    void shortcutsRuleAsMpfrDoes()
    {
        const std::vector<CatalogueEntry>& entries = suiteNamed("builtins").entries;
        QVERIFY(rc::check([&] {
            const Setting setting{*rc::gen::element<std::string>("none", "-cl-denorms-are-zero", "-cl-finite-math-only",
                                                                 "fp-contract-off", relaxed),
                                  *rc::gen::elementOf(floatingTypes)};
            const Formula formula = parseFormula(
                entries[*rc::gen::resize(100, rc::gen::inRange<std::size_t>(0, entries.size()))].formula, setting.type);
            const Table all = generateInputs({{}, 2000, Spacing::Mixed}, formula, Width(1));
            Random random(*rc::gen::arbitrary<std::uint64_t>());
            std::vector<std::size_t> chosen(400);
            std::ranges::generate(chosen, [&] { return random.upTo(rowCount(all) - 1); });
            const auto reference = std::make_shared<const Reference>(formula, Width(1), selectRows(all, chosen));
            Table results = reference->ieee();
            for (std::size_t i = 0; i < chosen.size(); ++i) {
                results[0].set(i, random.oneIn(10)
                                      ? Scalar(results[0].type(), Bits(0))
                                      : results[0][i].neighbour(random.between(-5, 5) * random.between(0, 1)));
            }
            const Assessment assessment(reference,
                                        Judge(formula, Width(1), {true, false, {{setting.type, strictConfig}}},
                                              OptionSet::parse(setting.options)),
                                        {results}, 0);
            for (std::size_t i = 0; i < chosen.size(); ++i) {
                const SampleError& quick = assessment.errors()[i];
                const SampleError certain = assessment.certified(i);
                RC_LOG() << formula.text << ' ' << setting.options << ' ' << hexFloatText(reference->inputs()[0][i])
                         << ' ' << hexFloatText(results[0][i]) << '\n';
                RC_ASSERT(quick.outcome == certain.outcome &&
                          (quick.standing == Violates) == (certain.standing == Violates));
                RC_ASSERT(!certain.hasError() || std::fabs(quick.in(Metric::Ulp)-certain.in(Metric::Ulp)) <=
                                                     quick.ulpDoubt + 1e-12 * certain.in(Metric::Ulp));
            }
        }));
    }
};

QTEST_GUILESS_MAIN(JudgeTest)
#include "judge_test.moc"
