#include <QTest>

#include "core/results/store/run_file.h"
#include "tests/support/registry.h"
#include "tests/ui/window_driver.h"

#include <QFile>
#include <QImage>
#include <QProcess>
#include <QRegularExpression>
#include <QTextDocument>
#include <QXmlStreamReader>

using namespace ulpscope;
using namespace ulpscope::testing;

/// `ulpscope export`, as a program with no display.
class ExportTest : public QObject {
    Q_OBJECT

    TemporaryHome m_home;
    QString m_errors;

    int exportTo(const QString& name, const QStringList& options, const QString& run = examplePath("cpu-vs-gpu.ulprun"))
    {
        QProcess process;
        process.start(QString(ULPSCOPE_PROGRAM_DIR) + "/ulpscope",
                      QStringList{"export", run, "--out", m_home.path(name)} + options);
        process.waitForFinished(-1);
        m_errors = process.readAllStandardError();
        return process.exitStatus() == QProcess::NormalExit ? process.exitCode() : -1;
    }

    QString contentsOf(const QString& name) const { return contentsOfFile(m_home.path(name)); }

private Q_SLOTS:
    void initTestCase()
    {
        for (const char* variable : {"DISPLAY", "WAYLAND_DISPLAY", "QT_QPA_PLATFORM"}) {
            qunsetenv(variable);
        }
    }

    void pngShowsBothDevicesInTheirColours()
    {
        QCOMPARE(exportTo("chart.png", {"--probe", "exp", "--device", "nvidia", "--device", "pocl", "--options=none"}),
                 0);
        const QImage image(m_home.path("chart.png"));
        int a = 0;
        int b = 0;
        for (int y = 0; y < image.height(); y += 3) {
            for (int x = 0; x < image.width(); x += 3) {
                const QColor colour = image.pixelColor(x, y);
                a += colour.saturation() > 80 && colour.blue() > colour.red() ? 1 : 0;
                b += colour.saturation() > 80 && colour.blue() < colour.red() ? 1 : 0;
            }
        }
        QVERIFY(a > 100 && b > 100);
    }

    void svgStandsAloneAndKeepsNamesAsText()
    {
        Run run = loadRun(examplePath("cpu-vs-gpu.ulprun").toStdString());
        run.plan.devices.front().label = "<GPU> & co";
        saveRun(run, m_home.path("odd.ulprun").toStdString());
        QCOMPARE(
            exportTo("chart.svg", {"--probe", "gelu", "--options=-cl-fast-relaxed-math"}, m_home.path("odd.ulprun")),
            0);
        QXmlStreamReader reader(contentsOf("chart.svg"));
        QString text;
        while (!reader.atEnd()) {
            text += reader.readNext() == QXmlStreamReader::Characters ? reader.text().toString() : QString();
        }
        QVERIFY2(!reader.hasError(), qPrintable(reader.errorString()));
        for (const char* wanted :
             {"gelu", "<GPU> & co", "PoCL CPU", "-cl-fast-relaxed-math", "scaled error", "broken"}) {
            QVERIFY2(text.contains(wanted), wanted);
        }
    }

    void csvHoldsTheRangeAskedFor()
    {
        QCOMPARE(
            exportTo("table.csv", {"--probe", "exp", "--device", "nvidia", "--options=relaxed", "--range", "x=1:2"}),
            0);
        QStringList lines = contentsOf("table.csv").split('\n', Qt::SkipEmptyParts);
        const QStringList headings = lines.takeFirst().split(',');
        QVERIFY(lines.size() > 1000);
        for (const QString& line : lines) {
            const auto field = [&](const char* name) { return line.split(',').at(headings.indexOf(name)); };
            const double x = field("input").toFloat();
            QVERIFY(x >= 1 && x <= 2);
            QCOMPARE(field("options"), "\"'-cl-fast-relaxed-math\"");
            QVERIFY(std::fabs(field("absolute_error").toDouble() - std::fabs(field("result").toFloat() - std::exp(x))) <
                    1e-13);
        }
    }

    void chartsAConversionAFormulaAndADrift()
    {
        QCOMPARE(exportTo("saw.svg", {"--probe", "convert_uchar"}, examplePath("conversions-and-images.ulprun")), 0);
        VERIFY_SAYS(contentsOf("saw.svg"), ">defined<");
        VERIFY_SAYS(contentsOf("saw.svg"), ">convert_uchar_sat<");
        QCOMPARE(exportTo("along.svg", {"--along", "result"}, examplePath("normalisation.ulprun")), 0);
        VERIFY_SAYS(contentsOf("along.svg"), ">the result<");
        QCOMPARE(exportTo("drift.svg", {"--drift", "1"}, examplePath("normalisation.ulprun")), 0);
        VERIFY_SAYS(contentsOf("drift.svg"), ">From each other<");
    }

    void aChartHasTheSizeAskedFor()
    {
        QCOMPARE(exportTo("small.png", {"--size", "640x480"}), 0);
        QCOMPARE(QImage(m_home.path("small.png")).size(), QSize(960, 720));
    }

    void aChartCanBeAPdfOfItsOwnSize()
    {
        QCOMPARE(exportTo("chart.pdf", {"--chart", "--probe", "exp", "--size", "960x480"}), 0);
        QProcess reader;
        reader.start("sh", {"-c", "pdfinfo \"$0\"; pdftotext \"$0\" -", m_home.path("chart.pdf")});
        QVERIFY(reader.waitForFinished(-1));
        const QString text = QString(reader.readAllStandardOutput()).simplified();
        for (const char* wanted : {"Pages: 1 ", "Page size: 720 x 360 pts", "error in ULP", "PoCL CPU"}) {
            VERIFY_SAYS(text, wanted);
        }
        QVERIFY(!text.contains("this machine"));
    }

    void aPdfHasEveryWordOnItsPages()
    {
        QCOMPARE(exportTo("report.pdf", {"--paper", "letter"}, examplePath("normalisation.ulprun")), 0);
        QProcess reader;
        reader.start("pdftotext", {"-bbox", m_home.path("report.pdf"), "-"});
        QVERIFY(reader.waitForFinished(-1));
        QString text;
        for (QXmlStreamReader xml(reader.readAllStandardOutput()); !xml.atEnd();) {
            if (xml.readNext() == QXmlStreamReader::StartElement && xml.name() == u"word") {
                constexpr double margin = 30;
                QVERIFY(xml.attributes().value("xMax").toDouble() < 612 - margin &&
                        xml.attributes().value("yMax").toDouble() < 792 - margin);
                text += xml.readElementText() + ' ';
            }
        }
        for (const char* wanted :
             {"Rounding is not the cause", "580.178.04", "Largest errors", "largest distance between A and B",
              "Step by step", "From each other", "Method", "ulpscope-cli drift"}) {
            VERIFY_SAYS(text, wanted);
        }
    }

    void aPdfKeepsEachNumberOfATableInOnePiece()
    {
        QCOMPARE(exportTo("steps.pdf", {}, examplePath("truncation.ulprun")), 0);
        QProcess reader;
        reader.start("pdftotext", {"-layout", m_home.path("steps.pdf"), "-"});
        QVERIFY(reader.waitForFinished(-1));
        // 5.2f is 10905190 / 2^21, and this is what it has beyond 5.
        VERIFY_SAYS(QString(reader.readAllStandardOutput()), "0.19999980926513671875");
    }

    void reportsKeepNamesAsText_data()
    {
        QTest::addColumn<QString>("file");
        QTest::newRow("HTML") << "report.html";
        QTest::newRow("Markdown") << "report.md";
    }

    void reportsKeepNamesAsText()
    {
        QFETCH(QString, file);
        const QString name = "<img src=x onerror=f()> *a* _b_ [c](d) `e` | &lt; \\ </style><script>g()</script>";
        Run run = loadRun(examplePath("normalisation.ulprun").toStdString());
        run.plan.devices.front().label = run.plan.devices.front().driverVersion = name.toStdString();
        saveRun(run, m_home.path("odd.ulprun").toStdString());
        QCOMPARE(exportTo(file, {}, m_home.path("odd.ulprun")), 0);
        const QString source = contentsOf(file);
        QVERIFY(!source.contains("<script") && !source.contains("<img"));
        QCOMPARE(source.count("<svg"), file.endsWith("html") ? 2 : 0);
        QVERIFY(!source.contains(QRegularExpression("<[a-z]+ [^>]*(src|href)=.?(http|file|/)")));

        QTextDocument read;
        file.endsWith("html") ? read.setHtml(source) : read.setMarkdown(source);
        VERIFY_SAYS(read.toPlainText(), name + " and PoCL CPU give different bits");
        VERIFY_SAYS(read.toPlainText(), "ulpscope-cli sweep 'x[index] = (x[index] - mean[f])");
    }

    void aReportCanBeNarrowedOrSetAgainstAnOlderRun()
    {
        QCOMPARE(exportTo("exp.md",
                          {"--probe", "exp", "--device", "nvidia", "--against", examplePath("cuda-vs-opencl.ulprun")}),
                 0);
        VERIFY_SAYS(contentsOf("exp.md"), "Nothing changed in 3 cells. 6 cells are only in cpu-vs-gpu.");
        VERIFY_SAYS(contentsOf("exp.md"), "run quick --probe exp --device nvidia");
        QVERIFY(!contentsOf("exp.md").contains("gelu") && !contentsOf("exp.md").contains("PoCL"));
    }

    void aTableOfCellsKeepsNumbersAsNumbers()
    {
        QCOMPARE(exportTo("cells.csv", {"--cells", "--probe", "exp", "--device", "nvidia", "--options=mad"}), 0);
        const QStringList fields = contentsOf("cells.csv").split('\n').at(1).split(',');
        QCOMPARE(fields.at(3), "\"'-cl-mad-enable\"");
        QVERIFY(std::fabs(fields.at(8).toDouble() - 1.79) < 0.01);
    }

    void namesTheCauseOfAFailedWriteAndOpensAnyFileName()
    {
        const auto shell = [&](const QString& line) {
            QProcess process;
            process.setWorkingDirectory(m_home.path(""));
            process.start("sh", {"-c", "PATH=$0:$PATH; " + line, QString(ULPSCOPE_PROGRAM_DIR),
                                 examplePath("truncation.ulprun")});
            process.waitForFinished(-1);
            m_errors = process.readAllStandardError();
            return process.exitCode();
        };
        QCOMPARE(shell("ulimit -f 8; ulpscope export \"$1\" --out full.pdf"), 2);
        VERIFY_SAYS(m_errors, "File too large");
        QCOMPARE(
            shell(
                "f=$(printf 'caf\\351.ulprun'); cp \"$1\" $f; ulpscope export $f --out latin.md; s=$?; rm $f; exit $s"),
            0);
        VERIFY_SAYS(contentsOf("latin.md"), "5.2");
    }

    void neverReplacesARun()
    {
        QFile::copy(examplePath("truncation.ulprun"), m_home.path("run.md"));
        QCOMPARE(exportTo("run.md", {}, m_home.path("run.md")), 2);
        QCOMPARE(loadRun(m_home.path("run.md").toStdString()).answers.size(), 1U);
    }

    void refuses_data()
    {
        QTest::addColumn<QString>("file");
        QTest::addColumn<QStringList>("options");
        QTest::addColumn<int>("status");
        QTest::addColumn<QString>("message");
        QTest::newRow("ending") << "a.doc" << QStringList() << 2 << ".png or .svg";
        QTest::newRow("size") << "a.png" << QStringList{"--size", "10x10"} << 2 << "from 600x400";
        QTest::newRow("paper") << "a.pdf" << QStringList{"--paper", "a0"} << 2 << "a4,letter";
        QTest::newRow("chart's flag") << "a.pdf" << QStringList{"--form", "curve"} << 2 << "only for a chart";
        QTest::newRow("folder") << "missing/a.csv" << QStringList() << 2 << "Cannot write";
        QTest::newRow("probe") << "a.png" << QStringList{"--probe", "sine"} << 2 << "no probe 'sine'";
        QTest::newRow("metric") << "a.png" << QStringList{"--metric", "big"} << 2 << "scaled,ulp,relative,absolute";
        QTest::newRow("device") << "a.png" << QStringList{"--device", "abacus"} << 3 << "abacus";
        QTest::newRow("options") << "a.png" << QStringList{"--options=-cl-opt-disable"} << 2 << "no option set";
        QTest::newRow("empty range") << "a.png" << QStringList{"--range", "x=20:30"} << 2 << "no input in that range";
        QTest::newRow("range name") << "a.png" << QStringList{"--range", "t=0:1"} << 2 << "names no input";
        QTest::newRow("heat map") << "a.png" << QStringList{"--form", "heat-map"} << 2 << "two inputs";
        QTest::newRow("along") << "a.png" << QStringList{"--along", "t"} << 2 << "x and result";
        QTest::newRow("drift") << "a.png" << QStringList{"--drift", "1"} << 2 << "has 0 drifts";
        QTest::newRow("flag") << "a.png" << QStringList{"--colour"} << 2 << "colour";
    }

    void refuses()
    {
        QFETCH(QString, file);
        QFETCH(QStringList, options);
        QFETCH(QString, message);
        QTEST(exportTo(file, options), "status");
        QVERIFY2(m_errors.contains(message), qPrintable(m_errors));
        QVERIFY(!QFile::exists(m_home.path(file)));
    }
};

REGISTER_TEST(ExportTest)
#include "export_test.moc"
