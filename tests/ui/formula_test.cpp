#include <QTest>

#include "core/results/store/run_file.h"
#include "tests/support/registry.h"
#include "tests/ui/window_driver.h"
#include "ui/plot/still_chart.h"
#include "ui/formula/formula_store.h"
#include "ui/state/places.h"
#include "ui/widgets/text.h"

#include <QAbstractItemModelTester>
#include <QAction>
#include <QClipboard>
#include <QComboBox>
#include <QCompleter>
#include <QGuiApplication>
#include <QLineEdit>
#include <QPlainTextEdit>
#include <QPointer>
#include <QSpinBox>
#include <QTableWidget>
#include <QTextBlock>

using namespace ulpscope;
using namespace ulpscope::testing;

/// A person's own formula, from typing it to learning what to change, on PoCL.
class FormulaTest : public QObject {
    Q_OBJECT

    TemporaryHome m_home;
    std::optional<WindowDriver> m_driver;

    /// Opens a run, so that the window does not begin to measure by itself.
    void start()
    {
        m_driver.emplace(examplePath("cpu-vs-gpu.ulprun"));
        m_driver->settle();
        m_driver->click("noOptions");
        m_driver->find<QSpinBox>("count").setValue(5000);
        m_driver->turnTo("Your formula");
    }

    QPlainTextEdit& editor() { return m_driver->find<QPlainTextEdit>("formulaText"); }
    void fill(const QString& field, const QString& text) { m_driver->find<QLineEdit>(field).setText(text); }

    void press(const QString& button)
    {
        QTest::qWait(1); // The page reviews its choices once the event loop is idle.
        m_driver->click(button);
        m_driver->settle();
    }

    void writeFile(const QString& path, const QByteArray& bytes)
    {
        QDir().mkpath(QFileInfo(path).path());
        QFile file(path);
        QVERIFY(file.open(QIODevice::WriteOnly));
        file.write(bytes);
    }

private Q_SLOTS:
    void initTestCase() { m_home.keepOnlyDrivers({"pocl.icd"}); }

    void init()
    {
        ui::settings().clear();
        start();
    }

    void cleanup() { m_driver.reset(); }

    void marksAMistakeAndMendsIt()
    {
        m_driver->write("formulaText", "/* 𝜋 é */ 2.0f * sqtr(x)");
        QCOMPARE(editor().extraSelections().at(0).cursor.selectedText(), "sqtr");
        VERIFY_SAYS(m_driver->label("formulaRemark"), "Did you mean 'sqrt'?");
        QVERIFY(!m_driver->find<QWidget>("measureFormula").isEnabled());
        m_driver->click("formulaMend");
        QCOMPARE(editor().toPlainText(), "/* 𝜋 é */ 2.0f * sqrt(x)");
        QVERIFY(editor().extraSelections().isEmpty());

        QStringList coloured;
        for (const QTextLayout::FormatRange& range : editor().document()->firstBlock().layout()->formats()) {
            coloured << editor().toPlainText().mid(range.start, range.length);
        }
        QCOMPARE(coloured, QStringList({"/* 𝜋 é */", "2.0f", "sqrt"}));

        m_driver->write("formulaText", QString("x+").repeated(40'000) + "x");
        VERIFY_SAYS(m_driver->label("formulaRemark"), "64 KB");
        m_driver->write("formulaText", "__expf(x)");
        VERIFY_SAYS(m_driver->label("formulaRemark"), "OpenCL runs it as native_exp(x)");
    }

    void completesAName()
    {
        QTest::keyClicks(&editor(), "1 + log1");
        QTest::keyClick(editor().findChild<QCompleter*>()->popup(), Qt::Key_Down);
        QTest::keyClick(editor().findChild<QCompleter*>()->popup(), Qt::Key_Return);
        QCOMPARE(editor().toPlainText(), "1 + log1p(");
    }

    void keepsFormulasBetweenStartsEvenIfTheyDoNotParse()
    {
        m_driver->write("formulaText", "pow(x, y)");
        fill("low end of y", "0.5");
        m_driver->click("newFormula");
        m_driver->write("formulaText", "@float t = \"x\";\n\\t +");
        start();
        QCOMPARE(editor().toPlainText(), "@float t = \"x\";\n\\t +");
        m_driver->find<QListWidget>("formulas").setCurrentRow(0);
        QCOMPARE(m_driver->find<QLineEdit>("low end of y").text(), "0.5");
        QCOMPARE(m_driver->find<QLineEdit>("low end of x").text(), "0");
    }

    void losesNoFormulaToAnotherWindowOrAStrayClick()
    {
        ui::storeFormulas({{.text = "theirs"}}, {});
        m_driver->write("formulaText", "mine");
        m_driver->click("removeFormula");
        QVERIFY(editor().toPlainText().isEmpty());
        m_driver->click("restoreFormula");
        m_driver.reset();
        const std::vector<OwnFormula> stored = ui::storedFormulas();
        QCOMPARE(stored.size(), std::size_t{2});
        QCOMPARE(stored[0].text + " " + stored[1].text, "mine theirs");
    }

    void readsTheFirstFormatOfStoredFormulas()
    {
        writeFile(
            ui::settings().fileName(),
            "[formulas-1]\n1\\text=\"pow(x, y)\"\n1\\type=double\n1\\ranges=\"x=0:1\", \"y=2\"\n1\\file=/data/a.csv\n"
            "1\\columns=\"x=#2\"\n1\\results=gpu\n1\\decimal-mark=comma\nsize=1\n");
        const OwnFormula own = ui::storedFormulas().at(0);
        QCOMPARE(own.text, "pow(x, y)");
        QCOMPARE(own.type, ScalarType::Double);
        QCOMPARE(own.ranges.at("y"), "2");
        QCOMPARE(own.file->columns.at("x"), "#2");
        QCOMPARE(own.file->results.at(0), "gpu");
        QCOMPARE(own.file->decimalMark, DecimalMark::Comma);
        QCOMPARE(own.file->header, HeaderRow::Detect);
    }

    void remembersWhetherAFileHasAHeader()
    {
        ui::storeFormulas({{.text = "x", .file = FileChoices{.path = "/data/a.csv", .header = HeaderRow::Absent}}}, {});
        QCOMPARE(ui::storedFormulas().at(0).file->header, HeaderRow::Absent);
    }

    void chartsARemedyBesideTheFormulaAndExplainsItsWorstInput()
    {
        m_driver->write("formulaText", "exp(x) - 1.0f");
        fill("high end of x", "-9");
        waitUntil([&] { return m_driver->label("formulaStatus").contains("The input x: The range -8:-9 is empty"); });
        fill("low end of x", "-1e-4");
        fill("high end of x", "1e-4");
        tick(m_driver->find<QListWidget>("rivals"), "Use expm1");
        press("measureFormula");
        const std::vector<Series>& curves = m_driver->chart().panels.at(0).series;
        const auto peakOf = [](const Series& curve) { return std::ranges::max(curve.points, {}, &Point::value).value; };
        QVERIFY(peakOf(curves.at(0)) > 1e-2 && peakOf(curves.at(1)) < 1e-6);
        QVERIFY(curves[1].name.starts_with("Use expm1: ") && curves[1].name.ends_with(" ns"));

        const Scalar worst = m_driver->list().rows.at(0).inputs.at(0);
        press("explainRow");
        QCOMPARE(m_driver->currentPage(), "Explain");
        QVERIFY(m_driver->run().explanations.at(0)->point.values.at(0).lanes.at(0) == worst);
        VERIFY_SAYS(m_driver->document("explainDocument"), "cancellation:");
        VERIFY_SAYS(m_driver->document("explainDocument"), "✓ recommended");
        waitUntil([] { return lastRecording().explanations.size() == 1; });
    }

    void chartsAlongAnyInputOrTheResult()
    {
        m_driver->write("formulaText", "x * y + z * w");
        m_driver->pick("kind of y", "fixed at");
        press("measureFormula");
        QCOMPARE(m_driver->find<QComboBox>("along").count(), 4);
        for (const char* name : {"z", "the result"}) {
            m_driver->pick("along", QString("along ") + name);
            m_driver->settle();
            QCOMPARE(m_driver->chart().panels.at(0).across->inputName(), name);
        }
    }

    void takesInputsAndResultsFromAFile()
    {
        writeFile(m_home.path("mine.csv"), "My data\nA;<b>gpu</b>;second\n1,5;3;2\n\n4;12,5;3\n");
        m_driver->write("formulaText", "a * b");
        m_driver->click("chooseFile");
        m_driver->answerFileDialog(m_home.path("mine.csv"));
        auto& preview = m_driver->find<QTableWidget>("filePreview");
        waitUntil([&] { return preview.rowCount() == 2; });
        QCOMPARE(m_driver->find<QComboBox>("column of a").currentText(), "column 1 (A)");
        VERIFY_ACCESSIBLE(*preview.window());
        m_driver->pick("column of b", "column 3 (second)");
        tick(m_driver->find<QListWidget>("resultColumns"), "column 2");
        m_driver->click("useColumns");
        press("measureFormula");

        auto& table = m_driver->find<QTableView>("inputs");
        new QAbstractItemModelTester(table.model(), &table);
        m_driver->clickCell(m_driver->cell("a * b", "<b>gpu</b>"));
        m_driver->settle();
        QCOMPARE(table.model()->headerData(0, Qt::Horizontal).toString(), "line");
        QCOMPARE(table.model()->index(0, 0).data().toString(), "5");
        VERIFY_SAYS(m_driver->document("bitFields"), "line 5 of mine.csv");
        press("explainRow");
        VERIFY_SAYS(m_driver->document("explainDocument"), "<b>gpu</b>");
        VERIFY_SAYS(m_driver->document("explainDocument"), "12.5");
        QVERIFY(m_driver->run().explanations.at(0)->observed.value().origin == Origin::Unknown);
    }

    void asksWhetherARowOfColumnNumbersIsAHeader()
    {
        writeFile(m_home.path("pandas.csv"), "0,1\n1.5,2.5\n");
        m_driver->write("formulaText", "sqrt(x)");
        m_driver->click("chooseFile");
        m_driver->answerFileDialog(m_home.path("pandas.csv"));
        auto& preview = m_driver->find<QTableWidget>("filePreview");
        m_driver->pick("headerRow", "Without a header");
        waitUntil([&] { return preview.rowCount() == 2; });
        m_driver->pick("headerRow", "With a header");
        waitUntil([&] { return preview.rowCount() == 1; });
        m_driver->pick("column of x", "column 2 (1)");
        m_driver->click("useColumns");
        press("measureFormula");
        QCOMPARE(m_driver->list().rows.size(), std::size_t{1});
        QCOMPARE(m_driver->list().rows.at(0).inputs.at(0).value(), 2.5);
    }

    void namesABadCellOfAFile()
    {
        writeFile(m_home.path("bad.csv"), "x\n1\nbanana\n");
        m_driver->write("formulaText", "sqrt(x)");
        m_driver->click("chooseFile");
        m_driver->answerFileDialog(m_home.path("bad.csv"));
        waitUntil([&] { return m_driver->find<QWidget>("useColumns").isEnabled(); });
        m_driver->click("useColumns");
        press("measureFormula");
        VERIFY_SAYS(m_driver->label("formulaStatus"), "line 3");
    }

    void explainsATypedInputAndWritesARepro()
    {
        m_driver->write("formulaText", "x * x + y");
        press("explainFormula");
        press("explain");
        QCOMPARE(m_driver->label("explainStatus"), "Give x a value.");
        fill("explain x", "1.0002");
        const QPointer field = &m_driver->find<QLineEdit>("explain y");
        m_driver->type("explain y", "-1.0004"); // Enter asks, while the field is still handling the key.
        m_driver->settle();
        QVERIFY(field);
        VERIFY_SAYS(m_driver->document("explainDocument"), "0x34000000"); // Unfused.

        m_driver->type("observed", "0.5");
        m_driver->settle();
        QCOMPARE(m_driver->run().explanations.size(), std::size_t{1});
        const ObservedValue seen = m_driver->run().explanations[0]->observed.value();
        QVERIFY(!seen.isRounding);
        VERIFY_SAYS(m_driver->document("explainDocument"), ui::qt(seen.sentence));

        m_driver->saveThrough("repro 1", m_home.path("bug.c"));
        VERIFY_SAYS(m_driver->label("explainStatus"), "cc bug.c");
        QFile repro(m_home.path("bug.c"));
        QVERIFY(repro.open(QIODevice::ReadOnly) && repro.readAll().contains("clBuildProgram"));
        m_driver->saveThrough("saveRun", m_home.path("explained.ulprun"));
        QCOMPARE(loadRun(m_home.path("explained.ulprun").toStdString()).explanations.at(0)->observed->text, "0.5");
    }

    void advisesOnTheFormula()
    {
        m_driver->write("formulaText", "(x + 1e6f) - 1e6f - x * 0.5f");
        press("adviseFormula");
        fill("tolerance", "wide");
        press("advise");
        VERIFY_SAYS(m_driver->label("adviseStatus"), "must be a number");
        fill("tolerance", "1e-3");
        press("advise");
        const Advice& advice = *m_driver->run().advice.at(0);
        QCOMPARE(advice.tolerance.limit, 1e-3);
        VERIFY_SAYS(m_driver->document("adviseDocument"), ui::qt(advice.results.at(0).sentence));

        m_driver->follow("adviseDocument", "Chart the measurements");
        m_driver->settle();
        QCOMPARE(m_driver->run().plan.probes.at(0).formula.text, "(x + 1e6f) - 1e6f - x * 0.5f");
        press("back");
        QCOMPARE(m_driver->run().advice.size(), std::size_t{1});
    }

    void matchesAnotherDevicesBits()
    {
        m_driver->write("formulaText", "x * x + y");
        press("adviseFormula");
        m_driver->pick("adviseGoal", "Match the bits of");
        m_driver->pick("adviseMatched", "C library");
        press("advise");
        const TriedOptions match = m_driver->run().advice.at(0)->results.at(0).recommended.value();
        QVERIFY(match.differing == 0U);
        if (!match.options.flags().empty()) { // A processor without FMA needs none.
            m_driver->follow("adviseDocument", "Copy");
            QCOMPARE(QGuiApplication::clipboard()->text(), "#pragma OPENCL FP_CONTRACT OFF");
        }
    }

    void aDriftCarriesWhatTheTextAssigns()
    {
        m_driver->write("formulaText", "float y=v-c; float t=sum+y; c=(t-sum)-y; sum=t;");
        press("driftFormula");
        fill("drift v", "0.1");
        fill("drift c", "0");
        fill("drift sum", "0");
        m_driver->pick("fedInput", "sum");
        press("drift");
        QCOMPARE(m_driver->run().drifts.at(0)->ieee.values.at(99).value(), 10); // A plain sum gives 10.000002.
    }

    void pastedDoublesChooseTheTypeUntilAPersonDoes()
    {
        m_driver->write("formulaText", "double a, b; a / b");
        QCOMPARE(m_driver->find<QComboBox>("formulaType").currentText(), "double");
        m_driver->pick("formulaType", "half");
        m_driver->write("formulaText", "a / b");
        QCOMPARE(m_driver->find<QComboBox>("formulaType").currentText(), "half");
    }

    void chartsExportsAndCancelsADrift()
    {
        m_driver->write("formulaText", "r * x * (1.0f - x)");
        press("driftFormula");
        fill("drift r", "3.5");
        fill("drift x", "0.5");
        m_driver->pick("fedInput", "x");
        press("drift");
        waitUntil([&] { return m_driver->find<ui::StillChart>("driftChart").chart() != nullptr; });
        m_driver->saveThrough("exportChart", m_home.path("drift.csv"));
        QFile table(m_home.path("drift.csv"));
        QVERIFY(table.open(QIODevice::ReadOnly) && table.readAll().contains("\"strict IEEE\",\"none\",2,0.3828125,"));

        m_driver->find<QSpinBox>("repetitions").setValue(100'000);
        m_driver->click("drift");
        m_driver->click("driftCancel");
        m_driver->settle();
        QCOMPARE(m_driver->label("driftStatus"), "Cancelled.");
        QCOMPARE(m_driver->run().drifts.size(), std::size_t{1});
    }
};

REGISTER_TEST(FormulaTest)
#include "formula_test.moc"
