#include "core/base/text.h"
#include "core/formula/parser.h"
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
    return parseFormula(text, ScalarType::Float);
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
        QTest::newRow("directive") << "#include <x>" << 1 << "no meaning";
        QTest::newRow("loop") << "for (;;) x" << 1 << "straight-line";
        QTest::newRow("modulo") << "x % 2" << 1 << "fmod";
        QTest::newRow("internal") << "sum(x)" << 1 << "no function 'sum'";
        QTest::newRow("deep") << QString(201, '(') + "x" + QString(201, ')') << 202 << "200 levels";
        QTest::newRow("long") << QString(65537, 'x') << 65537 << "64 KB";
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

    void anyTextIsParsedOrRefused()
    {
        const std::vector<std::string> pieces{"x", "y", "1", "2.5f", "(",      ")",    "+",        "-",
                                              "*", "/", "?", ":",    ",",      ";",    "=",        "<",
                                              "&", "[", "]", "exp(", "frexp(", "int ", "(double)", "!"};
        QVERIFY(rc::check([&] {
            const std::string text = join(
                *rc::gen::resize(8, rc::gen::container<std::vector<std::string>>(rc::gen::elementOf(pieces))), " ");
            try {
                const Formula formula = parse(text);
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

QTEST_GUILESS_MAIN(ParserTest)
#include "parser_test.moc"
