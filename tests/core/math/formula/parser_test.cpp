#include "core/basics/base/text.h"
#include "core/basics/number/scalar_text.h"
#include "core/math/formula/parser.h"
#include "core/math/formula/printer.h"
#include "core/math/formula/vocabulary.h"
#include "core/math/reference/ieee.h"
#include "core/source/snippet/read_formula.h"
#include "tests/support/random_formula.h"
#include "tests/support/registry.h"
#include "tests/support/samples.h"

#include <QTest>
#include <rapidcheck.h>

using namespace ulpscope;
using namespace ulpscope::testing;

namespace {

std::string portsOf(const std::vector<Port>& ports)
{
    std::vector<std::string> texts;
    texts.reserve(ports.size());
    for (const Port& port : ports) {
        texts.push_back(std::string(nameOf(port.type)) + " " + port.name);
    }
    return join(texts, ", ");
}

Formula parse(const std::string& text)
{
    return readFormula(text, ScalarType::Float);
}

/// At x = -3, 2 and 6.5. Any other input is 3.
std::string resultsOf(const Formula& formula)
{
    Table inputs;
    for (const Wide x : {-3.0L, 2.0L, 6.5L}) {
        Row row;
        for (const Port& input : formula.inputs) {
            row.push_back(Scalar::rounded(input.type, input.name == "x" ? x : 3));
        }
        appendRow(inputs, row);
    }
    const Column results = ieeeResults(lower(formula, Width(1)), inputs).front();
    return join({decimalText(results[0]), decimalText(results[1]), decimalText(results[2])}, " ");
}

std::string soleName(const std::string& text)
{
    const auto sole = soleBuiltin(parse(text));
    return sole ? sole->builtin->name : "";
}

} // namespace

class ParserTest : public QObject {
    Q_OBJECT

private slots:
    void findsInputsAndOutputs_data()
    {
        QTest::addColumn<QString>("formula");
        QTest::addColumn<QString>("inputs");
        QTest::addColumn<QString>("outputs");
        QTest::newRow("plain") << "y - 5.0f * x" << "float y, float x" << "float result";
        QTest::newRow("statements") << "float s = x + y; y - (s - x)" << "float x, float y" << "float result";
        QTest::newRow("pasted") << "x[index] = (x[index] - mean[f])/(sqrt(variance[f] + .00001f)); // layer"
                                << "float x, float mean, float variance" << "float result";
        QTest::newRow("subscripts") << "out[i] = v[i + 1] - v[i];" << "float v[i+1], float v[i]" << "float result";
        QTest::newRow("declared integer") << "int n; (int)((x - (int)x) * n)" << "float x, int n" << "int result";
        QTest::newRow("integer argument") << "ldexp(x, n)" << "float x, int n" << "float result";
        QTest::newRow("second output") << "frexp(x, &e)" << "float x" << "float result, int e";
        QTest::newRow("double literal") << "x * 0.1 + M_PI" << "float x" << "float result";
        QTest::newRow("comparison") << "x < 1 && !isnan(x)" << "float x" << "int result";
        QTest::newRow("kernel body") << "size_t i = get_global_id(0); const float4 v = in[i]; *out = v * *gain;"
                                     << "float in, float gain" << "float result";
        QTest::newRow("aliases") << "unsigned int n; unsigned m; (unsigned char)(n + m)" << "uint n, uint m"
                                 << "uchar result";
        QTest::newRow("load") << "vload_half(2 * i + 1, p) * y" << "half p, float y" << "float result";
        QTest::newRow("store") << "vstore_half_rtz(x * 2, i, out);" << "float x" << "half result";
        QTest::newRow("undeclared") << "int n; a = 1; n / a" << "int n" << "float result";
    }

    void findsInputsAndOutputs()
    {
        QFETCH(QString, formula);
        const Formula parsed = parse(formula.toStdString());
        QTEST(QString::fromStdString(portsOf(parsed.inputs)), "inputs");
        QTEST(QString::fromStdString(portsOf(parsed.outputs)), "outputs");
    }

    void pointsAtTheMistake_data()
    {
        QTest::addColumn<QString>("formula");
        QTest::addColumn<int>("character");
        QTest::addColumn<QString>("words");
        QTest::newRow("misspelt") << "1 + sqr(x)" << 5 << "Did you mean 'sqrt'?";
        QTest::newRow("caret") << "x^2" << 2 << "pow(x, y)";
        QTest::newRow("unclosed") << "exp(x" << 6 << "')'";
        QTest::newRow("too few") << "pow(x)" << 6 << "pow(x, y)";
        QTest::newRow("empty") << " " << 2 << "must end in an expression";
        QTest::newRow("number") << "x + 1.2.3" << 5 << "not a number";
        QTest::newRow("character") << "x @ y" << 3 << "no meaning";
        QTest::newRow("internal") << "sum(x)" << 1 << "no function";
        QTest::newRow("stars") << "x**y" << 3 << "pow(x, y)";
        QTest::newRow("minus sign") << QString::fromUtf8("x \u2212 1") << 3 << "Did you mean '-'?";
        QTest::newRow("product") << "2x" << 1 << "Did you mean '2 * x'?";
        QTest::newRow("conversion") << "convert_float_sat(x)" << 1 << "no function";
        QTest::newRow("size") << "as_long(x)" << 1 << "64 bits";
        QTest::newRow("no return") << "if (x > 0) return 1.0f;" << 12 << "nothing is returned";
    }

    void pointsAtTheMistake()
    {
        QFETCH(QString, formula);
        QFETCH(int, character);
        QFETCH(QString, words);
        const std::string message = refusalOf([&] { parse(formula.toStdString()); });
        VERIFY_CONTAINS(message, "character " + std::to_string(character) + " ");
        VERIFY_CONTAINS(message, words.toStdString());
    }

    void statesItsLimits()
    {
        const auto refusal = [](const std::string& text) {
            return refusalOf([&] { parseFormula(text, ScalarType::Float); });
        };
        VERIFY_CONTAINS(refusal(std::string(201, '(') + "x" + std::string(201, ')')), "200 levels");
        VERIFY_CONTAINS(refusal(std::string(65537, 'x')), "64 KB");
    }

    /// Two readers that share no code before the tree. Saved runs still need the parser's branches.
    void clangAgreesWithTheParser()
    {
        Random random(5);
        int compared = 0;
        for (int count = 0; count < 25; ++count) {
            const std::string text = randomFormula(random, true);
            Formula lowered;
            // Unlike the parser, OpenCL C finds some calls with mixed types ambiguous.
            if (const std::string refusal =
                    refusalOf([&] { lowered = readFormula(text, ScalarType::Float, {.flags = {"-DUNUSED"}}); });
                !refusal.empty()) {
                VERIFY_CONTAINS(refusal, "ambiguous");
                continue;
            }
            QVERIFY2(resultsOf(lowered) == resultsOf(parseFormula(text, ScalarType::Float, Syntax::Format2)),
                     text.c_str());
            ++compared;
        }
        QVERIFY(compared >= 12);
    }

    void tellsABuiltinFromACompound()
    {
        QCOMPARE(soleName("out[i] = sqrtf(v[i]);"), "sqrt");
        QCOMPARE(soleName("pow(x, 2)"), "pow");
        QCOMPARE(soleName("1.0f / x"), "1/x");
        QCOMPARE(soleName("a * b + c"), "x*y+z");
        QCOMPARE(soleName("x * 0.1"), "");
        QCOMPARE(soleName("exp(-x)"), "");
        QCOMPARE(soleName("float p = x * y; p + z"), "");
        for (const Builtin& builtin : builtins()) {
            QVERIFY2(!builtin.isProbe() || soleName(builtin.probeFormula()) == builtin.name, builtin.name.c_str());
        }
    }

    void meansWhatCDoes_data()
    {
        QTest::addColumn<QString>("formula");
        QTest::addColumn<QString>("results");
        QTest::newRow("if") << "float y = 1; if (x > 0) y = 2; y" << "1 2 2";
        QTest::newRow("else if") << "if (x < 0) { out[i] = -1; } else if (x < 4) out[i] = 0; else { out[i] = x; }"
                                 << "-1 0 6.5";
        QTest::newRow("returns") << "if (x < 0) return 0.0f; if (x > 4) { x = 4; if (x > 3) return -x; } return x * 2;"
                                 << "0 4 -4";
        QTest::newRow("both return") << "if (x < 0) return 0.0f; else return x;" << "0 2 6.5";
        QTest::newRow("bounds check")
            << "int i = blockIdx.x * blockDim.x + threadIdx.x; if (i >= n) return; y[i] = 2 * x[i];" << "-6 4 13";
        QTest::newRow("guarded") << "int i = get_global_id(0); if (i < n) { y[i] = 2 * x[i]; }" << "-6 4 13";
        QTest::newRow("guard and else")
            << "int i = get_global_id(0); if (i < n) { float v = x[i]; if (v > 0) y[i] = v; else y[i] = -v; };"
            << "3 2 6.5";
        QTest::newRow("two dimensions")
            << "int r = get_global_id(0); int k = r * w + c; if (r >= h || c >= w) return; else y[k] = x[k];"
            << "-3 2 6.5";
        QTest::newRow("index from data") << "int k = (int)x; if (k < 4) y = t[k] * x;" << "-9 6 3";
        QTest::newRow("data as index") << "if (x > 0) y[(int)x] = 2 * x;" << "3 4 13";
        QTest::newRow("fallback") << "float y = x[i]; if (i < 2) y = -y;" << "-3 2 6.5";
        QTest::newRow("parity") << "int i; if (i & 4) y[i] = x[i];" << "3 3 3";
        QTest::newRow("CUDA's bits") << "__int_as_float(__float_as_int(x) & 0x7fffffff)" << "3 2 6.5";
        QTest::newRow("scope") << "float t = 1; if (x > 0) { float t = 5; x = t; } x + t" << "-2 6 6";
        QTest::newRow("precedence") << "(int)x & 6 == 6 | 1 << 2 + 1" << "9 8 8";
        QTest::newRow("shift") << "(int)x >> 33" << "-2 1 3";
        QTest::newRow("bits") << "as_float(as_uint(x) ^ 0x80000000u)" << "3 -2 -6.5";
        QTest::newRow("select") << "select(1.0f, 2.0f, isgreater(x, 0.0f))" << "1 2 2";
        QTest::newRow("cuda") << "__float2int_ru(x) + __float2int_rn(x)" << "-6 4 13";
        QTest::newRow("integer abs") << "abs((int)x)" << "3 2 6";
    }

    void meansWhatCDoes()
    {
        QFETCH(QString, formula);
        QFETCH(QString, results);
        QCOMPARE(resultsOf(parse(formula.toStdString())), results.toStdString());
    }

    void printingKeepsTheMeaning()
    {
        QVERIFY(rc::check([](std::uint64_t seed) {
            Random random(seed);
            const Formula formula = parseFormula(randomFormula(random), ScalarType::Float);
            RC_ASSERT(resultsOf(parseFormula(formulaText(formula), ScalarType::Float)) == resultsOf(formula));
        }));
    }

    void everyNameOnOfferParses()
    {
        for (const KnownName& known : vocabulary()) {
            const bool isCall = known.kind == KnownName::Kind::Function && !known.hint.starts_with("CUDA");
            const std::string integers = known.name == "abs" ? "int x; " : "";
            if (known.kind == KnownName::Kind::Constant || (isCall && !known.name.starts_with("as_"))) {
                QCOMPARE(
                    refusalOf([&] { parseFormula(isCall ? integers + known.hint : known.name, ScalarType::Float); }),
                    "");
            }
        }
    }

    void anyTextIsParsedOrRefused()
    {
        const std::vector<std::string> pieces{"x",    "y",    "1", "2.5f", "(",      ")",    "+",        "-",
                                              "*",    "/",    "?", ":",    ",",      ";",    "=",        "<",
                                              "&",    "[",    "]", "exp(", "frexp(", "int ", "(double)", "!",
                                              "if (", "else", "{", "}",    "return", ">>",   "~"};
        QVERIFY(rc::check([&] {
            const std::string text = join(
                *rc::gen::resize(8, rc::gen::container<std::vector<std::string>>(rc::gen::elementOf(pieces))), " ");
            try {
                const Formula formula = parseFormula(text, ScalarType::Float);
                for (std::size_t id = 0; id < formula.nodes.size(); ++id) {
                    RC_ASSERT(std::ranges::all_of(formula.nodes[id].arguments,
                                                  [&](NodeId argument) { return argument.value < id; }));
                }
            } catch (const FormulaError& error) {
                RC_ASSERT(error.span().begin <= text.size());
            }
        }));
    }
};

REGISTER_TEST(ParserTest)
#include "parser_test.moc"
