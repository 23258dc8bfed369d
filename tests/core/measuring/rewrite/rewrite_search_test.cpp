#include "core/basics/number/scalar_text.h"
#include "core/math/formula/parser.h"
#include "core/math/reference/ieee.h"
#include "tests/support/random_formula.h"
#include "tests/support/registry.h"
#include "tests/support/rewrites.h"

#include <QTest>
#include <cmath>

using namespace ulpscope;
using namespace ulpscope::testing;

namespace {

/// The first rewrite, or an empty string.
std::string rewriteOf(const std::string& text, const std::string& ranges, ScalarType type = ScalarType::Float)
{
    const Formula formula = parseFormula(text, type);
    const RewriteSearch search = searchRewrites(formula, Width(1), rangesOf(formula, ranges));
    return search.rewrites.empty() ? "" : search.rewrites.front().formula;
}

Table oneRow(const Formula& formula, const std::string& values)
{
    return generateInputs({rangesOf(formula, values).ranges, 1}, formula, Width(1));
}

Wide ieeeValue(const std::string& text, const std::string& values, ScalarType type = ScalarType::Float)
{
    const Formula formula = parseFormula(text, type);
    return ieeeResults(lower(formula, Width(1)), oneRow(formula, values)).front()[0].value();
}

void verifyMended(const std::string& text, const std::string& ranges, ScalarType type = ScalarType::Float)
{
    const Formula formula = parseFormula(text, type);
    const std::string rewrite = rewriteOf(text, ranges, type);
    QVERIFY2(!rewrite.empty(), text.c_str());
    QVERIFY2(type == ScalarType::Double || !parseFormula(rewrite, type).needs(ScalarType::Double, Width(2)),
             rewrite.c_str());
    const RewriteCheck check = checkRewrite(formula, rewrite, rangesOf(formula, ranges), 600);
    QVERIFY2(check.before > 100 && check.after <= 16, (text + " became " + rewrite).c_str());
}

} // namespace

class RewriteSearchTest : public QObject {
    Q_OBJECT

private slots:
    void needsOnlyTheInputsThatOccurred()
    {
        const auto check = [](const std::string& text, const std::string& values, Wide expected) {
            const Formula formula = parseFormula(text, ScalarType::Double);
            const RewriteSearch search = searchRewrites(formula, Width(1), oneRow(formula, values));
            QVERIFY2(!search.rewrites.empty(), text.c_str());
            const std::string rewrite = search.rewrites.front().formula;
            QVERIFY2(std::fabs(ieeeValue(rewrite, values, ScalarType::Double) / expected - 1) < 1e-11, rewrite.c_str());
        };
        check("log(x+1)-log(x)", "1e12", 9.999999999995e-13L);
        check("sin(x+e)-sin(x)", "x=1 e=1e-12", 5.40302305868e-13L);
        check("1/(x+1)-1/x", "1e12", -9.99999999999e-25L);
        check("x-sin(x)", "1e-7", 1.66666666667e-22L);
        check("(-b+sqrt(b*b-4*a*c))/(2*a)", "a=1 c=1 b=1e7", -1.00000000000001e-7L);
    }

    void rewriteForSomeInputsDoesNoHarmAtOthers()
    {
        const Formula series = parseFormula("x - sin(x)", ScalarType::Float);
        for (const FoundRewrite& rewrite : searchRewrites(series, Width(1), oneRow(series, "1e-4")).rewrites) {
            QVERIFY(std::fabs(ieeeValue(rewrite.formula, "3") - 2.8588800L) < 1e-6);
            QCOMPARE(checkRewrite(series, rewrite.formula, {}, 4000).worse, 0);
        }

        // log1p(1 / x) overflows at the smallest x, and has a value below -1, where the formula has none.
        const Formula logs = parseFormula("log(x + 1) - log(x)", ScalarType::Float);
        const std::string safe = searchRewrites(logs, Width(1), oneRow(logs, "1e6")).rewrites.at(0).formula;
        QVERIFY(std::fabs(ieeeValue(safe, "1e-40") - 92.10341L) < 1e-3);
        QVERIFY(std::isnan(ieeeValue(safe, "-2")));
        QCOMPARE(searchRewritesNear(logs, Width(1), oneRow(logs, "1e6")).rewrites.at(0).formula, "log1p(1.0f / x)");
    }

    void findsTheOneBadRowAmongMany()
    {
        const Formula formula = parseFormula("exp(x) - 1", ScalarType::Float);
        Table rows = generateInputs({rangesOf(formula, "1:8").ranges, 50'000}, formula, Width(1));
        rows.front().set(31'337, parseScalar("1e-6", ScalarType::Float));
        QCOMPARE(searchRewrites(formula, Width(1), rows).rewrites.at(0).formula, "expm1(x)");
    }

    void activationsDoNotOverflow()
    {
        for (const char* text : {"log(1 + exp(x))", "exp(x) / (1 + exp(x))", "1 / (1 + exp(-x))",
                                 "(exp(x) - exp(-x)) / (exp(x) + exp(-x))", "(exp(2 * x) - 1) / (exp(2 * x) + 1)"}) {
            verifyMended(text, "-200:200", ScalarType::Float);
            verifyMended(text, "-2000:2000", ScalarType::Double);
        }
    }

    void spellingDoesNotMatter()
    {
        for (const char* text : {"exp(x) - 1", "-1 + exp(x)", "-(1 - exp(x))", "exp(x) + -1.0", "2 + exp(x) - 3",
                                 "(2 * exp(x) - 2) / 2", "1 / exp(-x) - 1"}) {
            QCOMPARE(rewriteOf(text, "-1:1"), "expm1(x)");
        }
        for (const char* text :
             {"-sqrt(x) + sqrt(1 + x)", "pow(x + 1, 0.5f) - pow(x, 0.5f)",
              "float r = sqrt(x); float s = sqrt(x + 1); s - r", "1 / rsqrt(x + 1) - 1 / rsqrt(x)"}) {
            verifyMended(text, "1:1e20");
        }
        for (const char* text :
             {"0.5f - 0.5f * cos(x)", "mad(cos(x), -0.5f, 0.5f)", "(-cos(x) + 1) / 2", "1 - pow(cos(x), 2)"}) {
            verifyMended(text, "-1:1");
        }
    }

    void keepsNamesAndStatements()
    {
        QCOMPARE(rewriteOf("float growth = exp(rate) - 1; float scale = sin(rate) + 2; growth * scale", "-1:1"),
                 "float growth = expm1(rate); float scale = sin(rate) + 2.0f; growth * scale");
        QCOMPARE(rewriteOf("x > 0 ? x : exp(x) - 1", "-8:8"), "x > 0.0f ? x : expm1(x)");
        verifyMended("int n; pow(1 + r / n, n) - 1", "r=1e-6:0.2 n=1:365");
    }

    void offersNothingForAnAccurateFormula()
    {
        QCOMPARE(rewriteOf("exp(x) - 1", "1:8"), "");
        QCOMPARE(rewriteOf("x * x + 1", "-8:8"), "");
        QCOMPARE(rewriteOf("(int)(x * 10)", "-8:8"), "");
    }

    void doesNotTradeOneNoiseForAnother()
    {
        const Formula cubic = parseFormula("x * x * x - 3 * x * x + 3 * x - 1.0001f", ScalarType::Float);
        const InputSet range = rangesOf(cubic, "1.04:1.05");
        for (const FoundRewrite& rewrite : searchRewrites(cubic, Width(1), range).rewrites) {
            QVERIFY2(checkRewrite(cubic, rewrite.formula, range, 2000).worse <= 10, rewrite.formula.c_str());
        }
    }

    void leavesWhatItCannotRewriteAsItIs()
    {
        Random random(1);
        int rewritten = 0;
        for (int attempt = 0; attempt < 8; ++attempt) {
            const std::string text = randomFormula(random) + " + (exp(x * 1e-6f) - 1) * 1e9f";
            const Formula formula = parseFormula(text, ScalarType::Float);
            const InputSet ranges = rangesOf(formula, "1:8");
            for (const FoundRewrite& rewrite : searchRewrites(formula, Width(1), ranges).rewrites) {
                ++rewritten;
                QVERIFY2(checkRewrite(formula, rewrite.formula, ranges, 600).worse <= 3,
                         (text + " became " + rewrite.formula).c_str());
            }
        }
        QVERIFY(rewritten >= 4);
    }

    void takesHalvesAndVectors()
    {
        QCOMPARE(rewriteOf("exp(x) - 1", "-1:1", ScalarType::Half), "expm1(x)");
        const Formula formula = parseFormula("log(1 + dot(p, p))", ScalarType::Float);
        QCOMPARE(searchRewrites(formula, Width(4), rangesOf(formula, "-1:1")).rewrites.at(0).formula,
                 "log1p(dot(p, p))");
    }

    void isRepeatable()
    {
        const std::string first = rewriteOf("1 / x - 1 / tan(x)", "-1.5:1.5");
        QVERIFY(!first.empty());
        QCOMPARE(rewriteOf("1 / x - 1 / tan(x)", "-1.5:1.5"), first);
    }

    void stopsWhenToldOrOutOfTime()
    {
        const Formula formula = parseFormula("(-b + sqrt(b * b - 4 * a * c)) / (2 * a)", ScalarType::Double);
        std::stop_source source;
        source.request_stop();
        QVERIFY_THROWS_EXCEPTION(Cancelled, searchRewrites(formula, Width(1), InputSet(), {}, source.get_token()));
        QVERIFY(searchRewrites(formula, Width(1), InputSet(), {.time = Seconds(0)}).ranOutOfTime);
    }
};

REGISTER_TEST(RewriteSearchTest)
#include "rewrite_search_test.moc"
