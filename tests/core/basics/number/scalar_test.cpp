#include "core/basics/number/scalar_text.h"
#include "core/basics/number/ulp.h"
#include "tests/support/registry.h"
#include "tests/support/samples.h"

#include <QTest>
#include <fmt/core.h>
#include <rapidcheck.h>

using namespace ulpscope;
using namespace ulpscope::testing;

namespace {

using enum ScalarType;

} // namespace

class ScalarTest : public QObject {
    Q_OBJECT

private slots:
    void readsValues()
    {
        QCOMPARE(bitsText(parseScalar("5.2", Float)), "0x40a66666");
        QCOMPARE(bitsText(parseScalar("-0", Float)), "0x80000000");
        QCOMPARE(bitsText(parseScalar("0x1.8p1", Double)), "0x4008000000000000");
        QCOMPARE(bitsText(parseScalar("65504", Half)), "0x7bff");
        QCOMPARE(bitsText(parseScalar("1e-45", Float)), "0x00000001");
        QCOMPARE(bitsText(parseScalar("-INF", Half)), "0xfc00");
        QCOMPARE(bitsText(parseScalar("-2", Int)), "0xfffffffe");
        QCOMPARE(parseScalar("0xC15E6398", Float).value(), -0x1.bcc73p3L);
    }

    void roundsDecimalsOnce()
    {
        // Just above the tie between 1 and its neighbour. Going through a double would land on the tie, and round down.
        QCOMPARE(bitsText(parseScalar("1.000000059604644775390625000000000000000000000000000001", Float)),
                 "0x3f800001");
        QCOMPARE(bitsText(parseScalar("1.000000059604644775390625", Float)), "0x3f800000");
    }

    void roundsHexFloatsAsMpfrDoes()
    {
        QVERIFY(rc::check([] {
            const ScalarType type = *rc::gen::element(Half, Float, Double);
            const Scalar low(type, Bits(*rc::gen::resize(100, rc::gen::arbitrary<std::uint64_t>()) >>
                                        *rc::gen::element(0, 13, 42, 55)));
            RC_PRE(low.isFinite() && low.neighbour(1).isFinite());
            const Wide tie = (low.value() + low.neighbour(1).value()) / 2;
            int exponent = 0;
            const Wide significand = 2 * std::fabs(std::frexp(tie, &exponent));
            const auto fraction = static_cast<std::uint64_t>(std::ldexp(significand - 1, 64));
            const std::string text = fmt::format("0x1.{:016x}{}p{}", fraction, *rc::gen::element(0, 1), exponent - 1);
            RC_ASSERT(parseScalar(text, type) == Scalar::rounded(type, *parseReal(text)));
        }));
    }

    void namesWhatIsWrongWithAValue()
    {
        VERIFY_CONTAINS(refusalOf([] { parseScalar("1,5", Float); }), "not a number");
        VERIFY_CONTAINS(refusalOf([] { parseScalar("", Float); }), "not a number");
        VERIFY_CONTAINS(refusalOf([] { parseScalar("1e39", Float); }), "does not fit");
        VERIFY_CONTAINS(refusalOf([] { parseScalar("2.5", Int); }), "does not fit");
        VERIFY_CONTAINS(refusalOf([] { parseScalar("0x3f80", Float); }), "8 hex digits");
        VERIFY_CONTAINS(refusalOf([] { parseScalar("0x1p+-3", Float); }), "not a number");
        VERIFY_CONTAINS(refusalOf([] { parseScalar("3.0000000000000000001E0", Int); }), "does not fit");
    }

    void textReadsBackAsTheSameValue()
    {
        QVERIFY(rc::check([] {
            const Scalar value(*rc::gen::element(Half, Float, Double, Int, ULong),
                               Bits(*rc::gen::resize(100, rc::gen::arbitrary<std::uint64_t>())));
            RC_ASSERT(sameResult(parseScalar(decimalText(value), value.type()), value));
            RC_ASSERT(sameResult(parseScalar(hexFloatText(value), value.type()), value));
            RC_ASSERT(parseScalar(bitsText(value), value.type()) == value);
        }));
    }

    void neighboursAreThoseOfTheCLibrary()
    {
        QVERIFY(rc::check([] {
            const auto bits = *rc::gen::resize(100, rc::gen::arbitrary<std::uint32_t>());
            const auto value = std::bit_cast<float>(bits);
            RC_PRE(std::isfinite(value) && value != 0);
            RC_ASSERT(Scalar(Float, Bits(bits)).neighbour(1).value() == std::nextafter(value, INFINITY));
        }));
        QCOMPARE(stepsBetween(parseScalar("-0", Float), parseScalar("0", Float)), 0U);
        QCOMPARE(stepsBetween(parseScalar("-1e-45", Float), parseScalar("1e-45", Float)), 2U);
    }

    void roundsTowardZero()
    {
        QCOMPARE(Scalar::rounded(Float, -1 - 0x1.fp-24L, Rounding::TowardZero).value(), -1);
        QCOMPARE(Scalar::rounded(Half, 1e9L, Rounding::TowardZero).value(), 65504);
    }

    void ulpIsTheSmallerGapAtAPowerOfTwo()
    {
        QCOMPARE(ulpExponent(Float, 1), -24);
        QCOMPARE(ulpExponent(Float, -1 - 0x1p-60L), -23);
        QCOMPARE(ulpExponent(Float, 0), -149);
        QCOMPARE(ulpExponent(Float, 0x1p-126L), -149);
        QCOMPARE(ulpExponent(Double, 3), -51);
        QCOMPARE(ulpExponent(Half, 65504), 5);
    }
};

REGISTER_TEST(ScalarTest)
#include "scalar_test.moc"
