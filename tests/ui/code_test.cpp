#include "core/records/run/drift.h"
#include "tests/support/registry.h"
#include "tests/ui/window_driver.h"
#include "ui/code/column_dialog.h"
#include "ui/code/editor.h"

#include <QAbstractButton>
#include <QComboBox>
#include <QDropEvent>
#include <QLineEdit>
#include <QListWidget>
#include <QMenu>
#include <QMimeData>
#include <QSpinBox>
#include <QTest>
#include <QToolButton>

using namespace ulpscope;
using namespace ulpscope::testing;

/// The editor, and files of code and of results.
class CodeTest : public QObject {
    Q_OBJECT

    std::optional<TemporaryHome> m_home;

    static void runWithLastColumn(WindowDriver& driver)
    {
        driver.click("run");
        auto& results = *driver.find<ui::ColumnDialog>().findChild<QListWidget*>();
        waitUntil([&] { return results.count() > 0; });
        QCOMPARE(results.item(results.count() - 1)->checkState(), Qt::Checked);
        driver.click("useColumns");
        driver.settle();
    }

private Q_SLOTS:
    void init() { m_home.emplace().keepOnlyDrivers({"pocl.icd"}); }

    void marksAMistakeMendsItAndUndoes()
    {
        WindowDriver driver;
        driver.click("newTab");
        driver.settle();
        driver.write("y + sqr(x)");
        auto& editor = driver.find<ui::Editor>("source");
        VERIFY_SAYS(editor.annotation(0), "sqr");
        driver.click("mend");
        QCOMPARE(editor.text(), "y + sqrt(x)");
        QCOMPARE(driver.label("codeRemark"), "Inputs: float y, float x. Result: float.");
        editor.undo();
        QCOMPARE(editor.text(), "y + sqr(x)");
    }

    void readsAFunctionAndLetsATypeBeChanged()
    {
        WindowDriver driver;
        driver.click("newTab");
        driver.settle();
        auto& editor = driver.find<ui::Editor>("source");
        driver.write("float f(float x)\n{\n    return x + ;\n}");
        QCOMPARE(driver.label("codeRemark"), "Reading the code…");
        driver.settle();
        VERIFY_SAYS(editor.annotation(2), "expected expression");

        const QString text = "float f(float x)\n{\n    return x + n / 2;\n}";
        driver.write(text);
        driver.settle();
        VERIFY_SAYS(driver.label("codeRemark"), "Inferred from their use: n is float.");
        QMenu& menu = *driver.find<QToolButton>("changeReading").menu();
        Q_EMIT menu.aboutToShow();
        QCOMPARE(menu.actions().front()->text(), "Type of n: float");
        for (QAction* type : menu.actions().front()->menu()->actions()) {
            if (type->text() == "int") {
                type->trigger();
            }
        }
        driver.click("run");
        driver.settle();
        VERIFY_SAYS(driver.label("codeRemark"), "Inputs: float x, int n.");
        QCOMPARE(editor.text(), text);
        QCOMPARE(driver.comparison().probe().name, "f");
        QVERIFY(driver.run().find(driver.comparison().keyOf(0))->figures);
    }

    void chartsALoopThatAnInputEnds()
    {
        WindowDriver driver;
        driver.click("newTab");
        driver.settle();
        driver.write("float f(float x) { while (x > 0.1f) x = sin(x) * 0.5f; return x; }");
        driver.click("run");
        driver.settle();
        VERIFY_SAYS(driver.label("codeRemark"), "the reference follows only its first");
        QVERIFY(driver.run().find(driver.comparison().keyOf(0))->figures->maxUlp);
        QVERIFY(!driver.chart().panels.empty());
    }

    void swappedLettersAreOneMistake()
    {
        WindowDriver driver;
        driver.click("newTab");
        driver.settle();
        driver.write("epx(x)");
        driver.click("mend");
        QCOMPARE(driver.find<ui::Editor>("source").text(), "exp(x)");
    }

    void namesABadRange()
    {
        WindowDriver driver;
        driver.click("newTab");
        driver.settle();
        driver.write("x * 3");
        driver.click("chooseInputs");
        driver.find<QLineEdit>("range of x").setText("1:banana");
        driver.click("useInputs");
        VERIFY_SAYS(driver.label("inputProblem"), "banana");
        QVERIFY(driver.run().plan.probes.empty());
    }

    void aDroppedFileOfCodeOpensAndWaitsForRun_data()
    {
        QTest::addColumn<QByteArray>("bytes");
        QTest::newRow("plain") << QByteArray("float y = x * x;\nreturn y + 1;\n");
        QTest::newRow("Windows") << QByteArray("\xef\xbb\xbf"
                                               "float y = x * x;\r\nreturn y + 1;\r\n");
        QTest::newRow("UTF-16") << QByteArray(QStringEncoder(QStringEncoder::Utf16LE, QStringEncoder::Flag::WriteBom)(
            u"float y = x * x;\r\nreturn y + 1;\r\n"));
    }

    void aDroppedFileOfCodeOpensAndWaitsForRun()
    {
        QFETCH(QByteArray, bytes);
        writeTextFile(m_home->path("line.cl"), bytes);
        WindowDriver driver;
        QMimeData dragged;
        dragged.setUrls({QUrl::fromLocalFile(m_home->path("line.cl"))});
        QDragEnterEvent enter({9, 9}, Qt::CopyAction, &dragged, Qt::LeftButton, {});
        QDropEvent drop({9, 9}, Qt::CopyAction, &dragged, Qt::LeftButton, {});
        QCoreApplication::sendEvent(&driver.window(), &enter);
        QCoreApplication::sendEvent(&driver.window(), &drop);
        driver.settle();
        QCOMPARE(driver.find<ui::Editor>("source").text(), "float y = x * x;\nreturn y + 1;\n");
        QVERIFY(driver.run().cells.empty());
    }

    void aTableOpensBeforeItsFormulaAndItsColumnIsTheOneToMatch()
    {
        QByteArray table = "x,y,z,theirs\n";
        for (int row = 1; row <= 200; ++row) {
            const float x = 1 + static_cast<float>(row) / 977;
            const volatile float product = x * 1.7F; // Rounded before it is added.
            table += QString::asprintf("%.9g,1.7,-1.7,%.9g\n", x, product - 1.7F).toUtf8();
        }
        writeTextFile(m_home->path("mine.csv"), table);
        WindowDriver driver({m_home->path("mine.csv")});
        VERIFY_SAYS(driver.document("chartMessage"), "theirs");
        driver.write("fma(x, y, z)");
        runWithLastColumn(driver);
        VERIFY_SAYS(driver.find<QComboBox>("deviceB").currentText(), "theirs");
        QVERIFY(driver.list().differing > 0);

        driver.write("x * y + z");
        runWithLastColumn(driver);
        driver.pickFromMenu("findFixes", "Make A give the same bits as B");
        driver.settle();
        VERIFY_SAYS(driver.label("fixTitle") + driver.label("fixOutcome"), "all 200 inputs");
    }

    void saysThatAColumnIsNoMatterOfRounding()
    {
        writeTextFile(m_home->path("mine.csv"), "x,theirs\n1,3\n2,6\n3,10.5\n");
        WindowDriver driver({m_home->path("mine.csv")});
        driver.write("x * 3");
        runWithLastColumn(driver);
        QCOMPARE(driver.find<QLineEdit>("inspectedInput").text(), "x = 3");
        VERIFY_SAYS(driver.label("why"), "Rounding is not the cause of 10.5");
    }

    void pastedDoublesAreMeasuredInDouble()
    {
        WindowDriver driver;
        driver.runFormula("double x; return x * 0.1;");
        QVERIFY(driver.comparison().probe().formula.type == ScalarType::Double);
    }

    void aDriftCarriesWhatTheTextAssigns()
    {
        WindowDriver driver;
        driver.click("newTab");
        driver.settle();
        driver.write("float y=v-c; float t=sum+y; c=(t-sum)-y; sum=t;");
        driver.type("inspectedInput", "v = 0.1, c = 0, sum = 0");
        driver.settle();
        driver.click("repeat");
        auto& fed = *driver.find<QSpinBox>("repetitions").window()->findChild<QListWidget*>();
        for (int row = 0; row < fed.count(); ++row) {
            fed.item(row)->setCheckState(fed.item(row)->text() == "sum" ? Qt::Checked : Qt::Unchecked);
        }
        driver.click("startRepeating");
        driver.settle();
        QCOMPARE(driver.run().answersOf<Drift>().at(0)->ieee.values.at(99).value(), 10); // A plain sum gives 10.000002.
    }

    void asksWhetherARowOfColumnNumbersIsAHeader()
    {
        writeTextFile(m_home->path("mine.csv"), "0,1\n1.5,4.5\n2.5,7.5\n");
        WindowDriver driver({m_home->path("mine.csv")});
        driver.write("x * 3");
        driver.click("run");
        waitUntil([&] { return driver.label("fileDescription").contains("header"); });
        QVERIFY(!driver.find<QAbstractButton>("useColumns").isEnabled());
        driver.pick("headerRow", "With a header");
        waitUntil([&] { return driver.find<QComboBox>("column of x").count() > 1; });
        driver.pick("column of x", "column 1");
        driver.click("useColumns");
        driver.settle();
        QCOMPARE(driver.comparison().probe().inputs.count, 2U);
    }

    void namesABadCellOfATable()
    {
        writeTextFile(m_home->path("mine.csv"), "x,theirs\n1,3\n2,6\n3,9\nfour,12\n");
        WindowDriver driver({m_home->path("mine.csv")});
        driver.write("x * 3");
        runWithLastColumn(driver);
        const QString problem = driver.takeProblem();
        VERIFY_SAYS(problem, "four");
        VERIFY_SAYS(problem, "5");
    }
};

REGISTER_TEST(CodeTest)
#include "code_test.moc"
