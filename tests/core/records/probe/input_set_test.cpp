#include "core/basics/number/scalar_text.h"
#include "core/math/formula/parser.h"
#include "core/records/probe/lane_layout.h"
#include "tests/support/registry.h"
#include "tests/support/samples.h"

#include <QTest>
#include <rapidcheck.h>
#include <set>

using namespace ulpscope;
using namespace ulpscope::testing;

namespace {

Table inputsOf(const std::string& suite, const std::string& name, ScalarType type, const InputChoices& choices = {},
               Width width = Width(1))
{
    const Probe probe = makeProbe(entryNamed(suiteNamed(suite), name), type, choices);
    return generateInputs(probe.inputs, probe.formula, width);
}

bool holds(const Table& table, const std::string& values)
{
    const Row row = rowFrom(values, std::vector(table.size(), table[0].type()));
    for (std::size_t i = 0; i < rowCount(table); ++i) {
        if (table[0][i] == row[0] && rowOf(table, i) == row) {
            return true;
        }
    }
    return false;
}

} // namespace

class InputSetTest : public QObject {
    Q_OBJECT

private slots:
    void everySampleMeetsThePrecondition()
    {
        const Formula formula = parseFormula("int n; y * x + n", ScalarType::Float);
        const Range unit = Range::parse("0:1", ScalarType::Float);
        for (const Spacing spacing : {Spacing::Even, Spacing::Patterns, Spacing::Random}) {
            const InputSet set{{{"x", unit}, {"y", unit}, {"n", Range::parse("0:9", ScalarType::Int)}},
                               500,
                               spacing,
                               nullptr,
                               "x < y / 4 && n > 6"};
            const Table rows = generateInputs(set, formula, Width(1));
            QVERIFY(rowCount(rows) >= 450 && rowCount(rows) <= 500);
            QCOMPARE(distinctRowsInOrder(rows).size(), rowCount(rows));
            const auto column = [&](const char* name) { return rows[formula.inputNamed(name).value()]; };
            for (std::size_t row = 0; row < rowCount(rows); ++row) {
                QVERIFY(column("x")[row].value() < column("y")[row].value() / 4 && column("n")[row].value() > 6);
            }
        }
    }

    void theQuickSuiteTakesAnselsInputs()
    {
        const Column x = inputsOf("quick", "gelu", ScalarType::Float).front();
        QCOMPARE(x.size(), 200000U);
        for (int i = 0; i < 200000; ++i) {
            QCOMPARE(x[i].value(), -8.0F + 16.0F * static_cast<float>(i) / 199999.0F);
        }
    }

    void builtinsGetTheHardCasesEvenWithFewSamples()
    {
        const Table one = inputsOf("builtins", "exp", ScalarType::Float, {.samples = 10});
        for (const char* value : {"0", "-0", "1e-45", "inf", "-inf", "nan", "7", "-2.5", "88.72284", "88.72283",
                                  "0x1.fffffep99", "0x1.000002p-77", "3.4028235e38"}) {
            QVERIFY2(holds(one, value), value);
        }
        QVERIFY(holds(inputsOf("builtins", "pow", ScalarType::Double), "-0 -inf"));
        QVERIFY(holds(inputsOf("builtins", "fma", ScalarType::Half), "inf 0 nan"));
    }

    void builtinsReachEveryExponent()
    {
        const Column x = inputsOf("builtins", "sin", ScalarType::Double).front();
        std::set<std::uint64_t> signsAndExponents;
        for (std::size_t i = 0; i < x.size(); ++i) {
            signsAndExponents.insert(x[i].bits().value >> 52);
        }
        QCOMPARE(signsAndExponents.size(), 4096U);
        QCOMPARE(x.size(), 65536U);
    }

    void samplesAreDistinctAscendingInRangeAndHoldBothEnds()
    {
        QVERIFY(rc::check([] {
            const ScalarType type = *rc::gen::elementOf(floatingTypes);
            const auto anyNumber =
                rc::gen::map(rc::gen::resize(100, rc::gen::arbitrary<std::uint64_t>()),
                             [type](std::uint64_t bits) { return Scalar(type, Bits(bits)).ordinal().value; });
            const auto [first, last] = std::minmax({*anyNumber, *anyNumber});
            const Range range{Scalar::atOrdinal(type, Ordinal(first)), Scalar::atOrdinal(type, Ordinal(last))};
            RC_PRE(range.isFinite());
            const InputSet set{{{"x", range}},
                               *rc::gen::inRange<std::size_t>(2, 3000),
                               *rc::gen::element(Spacing::Even, Spacing::Patterns)};
            const Column x = generateInputs(set, parseFormula("x", type), Width(1)).front();
            RC_ASSERT(x.size() <= set.count && x[0].value() == range.low.value() &&
                      x[x.size() - 1].value() == range.high.value());
            for (std::size_t i = 1; i < x.size(); ++i) {
                RC_ASSERT(x[i - 1].ordinal() < x[i].ordinal());
            }
        }));
    }

    void aNarrowRangeGivesNeighbouringFloats()
    {
        QCOMPARE(rowCount(inputsOf("quick", "exp", ScalarType::Float, {{"x=1:0x1.00001p0"}})), 9U);
    }

    void lanesMixSizesAndLoseNoSample()
    {
        const Column x = inputsOf("builtins", "sin", ScalarType::Float).front();
        const LaneLayout layout(parseFormula("sin(x)", ScalarType::Float), Width(2), x.size());
        std::set<std::size_t> seen;
        std::size_t tinyBesideHuge = 0;
        for (std::size_t slot = 0; slot < layout.slotCount(); slot += 2) {
            seen.insert({layout.sampleAt(slot), layout.sampleAt(slot + 1)});
            tinyBesideHuge += std::fabs(x[layout.sampleAt(slot)].value()) < 1e-3 &&
                                      std::fabs(x[layout.sampleAt(slot + 1)].value()) > 1e8
                                  ? 1
                                  : 0;
        }
        QCOMPARE(seen.size(), x.size());
        QVERIFY(tinyBesideHuge > 1000);
    }

    void refusesBadChoices()
    {
        const auto refusal = [](const InputChoices& choices) {
            return refusalOf([&] { sweepPlan("exp(x)", hostDevice(), {.inputs = choices}); });
        };
        VERIFY_CONTAINS(refusal({{"x=2:1"}}), "is empty");
        VERIFY_CONTAINS(refusal({{"x=1:nan"}}), "NaN");
        VERIFY_CONTAINS(refusal({{"y=1:2"}}), "names no input");
        VERIFY_CONTAINS(refusalOf([] { sweepPlan("int n; n * 0.1f", hostDevice(), {.inputs = {{"1:2"}}}); }),
                        "as in n=1:2");
        VERIFY_CONTAINS(refusal({.samples = 0}), "from 1 to 16,777,216");
    }
};

REGISTER_TEST(InputSetTest)
#include "input_set_test.moc"
