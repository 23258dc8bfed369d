#include "core/basics/base/text.h"
#include "core/basics/number/scalar_text.h"
#include "core/math/formula/parser.h"
#include "core/math/reference/estimator.h"
#include "core/math/reference/exact.h"
#include "core/math/reference/ieee.h"
#include "tests/support/registry.h"
#include "tests/support/samples.h"

#include <QTest>
#include <rapidcheck.h>
#include <set>

using namespace ulpscope;
using namespace ulpscope::testing;

namespace {

Calculation calculationOf(const std::string& formula, ScalarType type = ScalarType::Float, unsigned width = 1)
{
    return lower(parseFormula(formula, type), Width(width));
}

Exact exactOf(const std::string& formula, const std::string& inputs)
{
    const Calculation calculation = calculationOf(formula);
    return exactValue(calculation, rowFrom(inputs, calculation.inputTypes));
}

bool isClose(Wide value, Wide expected)
{
    return std::isnan(expected) ? std::isnan(value) : std::fabs(value - expected) <= 3e-19L * std::fabs(expected);
}

/// Exact values are clamped far outside the range of every type.
Wide squashed(Wide value)
{
    return std::copysign(std::clamp(std::fabs(value), 0x1p-15000L, 0x1p15000L), value);
}

/// The first input at which the estimate does not hold the exact value, or an empty string.
template <typename Real>
std::string firstMiss(const std::string& text, ScalarType type)
{
    const Formula formula = parseFormula(text, type);
    const Calculation calculation = lower(formula, Width(1));
    const Table inputs = generateInputs({{}, 1000, Spacing::Mixed}, formula, Width(1));
    const std::size_t stride = rowCount(inputs) / 700 + 1;
    const std::size_t count = rowCount(inputs) / stride;
    Estimator<Real> estimator(calculation);
    for (std::size_t column = 0; column < inputs.size(); ++column) {
        for (std::size_t i = 0; i < count; ++i) {
            estimator.input(column)[i] = static_cast<Real>(inputs[column][i * stride].value());
        }
    }
    estimator.run(count);
    for (std::size_t i = 0; i < count; ++i) {
        for (std::size_t output = 0; output < calculation.outputs.size(); ++output) {
            const Bounds<Real> bounds = estimator.bounds(output, i);
            const Row row = rowOf(inputs, i * stride);
            const Exact exact = bounds.isUnknown() ? Exact() : exactValue(calculation, row, output);
            const bool holds = std::isnan(exact.value) ? std::isnan(bounds.low)
                               : exact.value == 0      ? bounds.low <= 0 && bounds.high >= 0
                                                       : squashed(bounds.low) <= squashed(exact.value) &&
                                                             squashed(exact.value) <= squashed(bounds.high);
            if (exact.kind == Exact::Kind::Undefined || (exact.hasValue() && !holds)) {
                return text + " at " + hexFloatText(row.front()) + ", " + hexFloatText(row.back()) + "; ";
            }
        }
    }
    return "";
}

} // namespace

class ReferenceTest : public QObject {
    Q_OBJECT

private slots:
    void everyBuiltinAgreesWithMpmath()
    {
        std::set<std::string> tested;
        for (const ResourceRow& row : dataTable("reference-values.tsv")) {
            const Calculation calculation = calculationOf(findBuiltin(row.at("name"))->probeFormula(),
                                                          ScalarType::Float, std::stoi(row.at("width")));
            const std::vector<std::string> expected = words(row.at("outputs"));
            QCOMPARE(calculation.outputs.size(), expected.size());
            for (std::size_t output = 0; output < expected.size(); ++output) {
                const Exact exact = exactValue(calculation, rowFrom(row.at("inputs"), calculation.inputTypes), output);
                QVERIFY2(exact.hasValue() && isClose(exact.value, *parseReal(expected[output])),
                         (row.at("name") + " " + row.at("inputs")).c_str());
            }
            tested.insert(row.at("name"));
        }
        QCOMPARE(tested.size(), suiteNamed("builtins").entries.size());
    }

    void formulasGiveTheKnownReferences()
    {
        for (const ResourceRow& row : dataTable("reports.tsv")) {
            const Calculation calculation = calculationOf(row.at("formula"), *fromName<ScalarType>(row.at("type")));
            const Table inputs = reportInputs(row);
            const Column ieee = ieeeResults(calculation, inputs).front();
            for (std::size_t lane = 0; lane < ieee.size(); ++lane) {
                QCOMPARE(bitsText(ieee[lane]), split(row.at("ieee"), ',')[lane]);
                const Exact exact = exactValue(calculation, rowOf(inputs, lane));
                const std::optional<Wide> expected = parseReal(split(row.at("exact"), ',')[lane]);
                // No real number is saturated to 0, but that is what the result must be.
                const bool isDecreed = row.at("formula").starts_with("convert_") && exact.value == 0;
                QVERIFY2(expected ? isClose(exact.value, *expected) : !std::isfinite(exact.value) || isDecreed,
                         row.at("id").c_str());
            }
        }
    }

    void printsTwentyDigits()
    {
        const Calculation calculation = calculationOf("erfc(x)");
        QCOMPARE(exactText(calculation, rowFrom("9.75", calculation.inputTypes)), "2.9857008328005783221e-43");
    }

    void seesThroughCancellation()
    {
        // This is 0 at 64, 128 and 256 bits. mpmath gives erfc(14) = 3.0372298477503116651e-87.
        QVERIFY(isClose(exactOf("1.0f + erf(x)", "-14").value, 3.0372298477503116651e-87L));
    }

    void admitsWhatItCannotDecide()
    {
        QCOMPARE(exactOf("floor(x / 3 * 3)", "1").kind, Exact::Kind::Undecided);
        QCOMPARE(exactOf("x / 3 * 3 - x", "1").kind, Exact::Kind::Indistinct);
        QCOMPARE(exactOf("(int)x", "3e9").kind, Exact::Kind::Undefined);
        QCOMPARE(exactOf("x < 1e9f ? (int)x : 7", "3e9").value, 7);
    }

    void followsIntegerArithmetic()
    {
        QCOMPARE(exactOf("int n; (int)((x - (int)x) * n)", "5.2 10").value, 1);
        QCOMPARE(exactOf("int n; n / 2 + n % 2", "-7").value, -4);
        QCOMPARE(exactOf("int n; (uchar)n", "271").value, 15);
    }

    void knowsValuesBeyondEveryType()
    {
        QVERIFY(exactOf("exp(x)", "1e30").value > 1e4000L);
        QVERIFY(std::isfinite(exactOf("exp(x)", "1e30").value));
        QVERIFY(exactOf("exp(x)", "-1e30").value > 0);
        QVERIFY(exactOf("tanh(x)", "1e30").value < 1);
    }

    void ieeeArithmeticIsTheProcessors()
    {
        const Calculation calculation = calculationOf("(x * y + z) / sqrt(fabs(x))");
        QVERIFY(rc::check([&] {
            const auto bits = *rc::gen::resize(100, rc::gen::arbitrary<std::array<std::uint32_t, 3>>());
            const auto [x, y, z] = std::bit_cast<std::array<float, 3>>(bits);
            Table inputs;
            appendRow(inputs, Row{{ScalarType::Float, Bits(bits[0])},
                                  {ScalarType::Float, Bits(bits[1])},
                                  {ScalarType::Float, Bits(bits[2])}});
            RC_ASSERT(sameResult(ieeeResults(calculation, inputs)[0][0],
                                 Scalar::rounded(ScalarType::Float, (x * y + z) / std::sqrt(std::fabs(x)))));
        }));
    }

    void estimatesHoldTheExactValue()
    {
        std::vector<std::string> formulas{"sin(x * 0.1f) / cos(x / 3)",
                                          "tan(x / 7)",
                                          "pow(x / 3, x / 5)",
                                          "floor(x / 3)",
                                          "1 / (1 + exp(-x))",
                                          "fract(x / 3, &i)",
                                          "x / 3 == 2 ? 1.0f : x",
                                          "atan2(x / 3 - 1, 1 - x / 5)",
                                          "tgamma(x / 3)",
                                          "(int)(x / 7)",
                                          "convert_int_sat_rtp(x / 3)",
                                          "convert_short_sat(x) << 3 ^ 77"};
        for (const char* suite : {"quick", "builtins"}) {
            std::ranges::transform(suiteNamed(suite).entries, std::back_inserter(formulas), &CatalogueEntry::formula);
        }
        std::string misses;
        for (const std::string& formula : formulas) {
            misses += firstMiss<Wide>(formula, ScalarType::Double) + firstMiss<double>(formula, ScalarType::Float);
        }
        QVERIFY2(misses.empty(), misses.c_str());
    }
};

REGISTER_TEST(ReferenceTest)
#include "reference_test.moc"
