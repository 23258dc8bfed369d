#include <QTest>

#include "core/basics/base/text.h"
#include "core/results/store/run_file.h"
#include "tests/support/registry.h"
#include "tests/ui/window_driver.h"
#include "ui/inputs/bit_fields.h"
#include "ui/matrix/matrix_view.h"
#include "ui/state/examples.h"
#include "ui/state/places.h"
#include "ui/widgets/text.h"

#include <QAbstractItemModelTester>
#include <QAbstractProxyModel>
#include <QAction>
#include <QClipboard>
#include <QGuiApplication>
#include <QLabel>
#include <QMessageBox>
#include <QPlainTextEdit>
#include <QTextBrowser>

using namespace ulpscope;
using namespace ulpscope::testing;

namespace {

constexpr int inputCount = 200'000;

float quickInput(int index)
{
    return -8.0F + 16.0F * static_cast<float>(index) / 199999.0F;
}

std::vector<float> storedResults(const Run& run, const CellKey& key)
{
    const Column column = run.find(key)->results.values.front().unpack();
    std::vector<float> results(column.size());
    std::memcpy(results.data(), column.bytes().data(), column.bytes().size());
    return results;
}

/// For results of one sign.
int floatsApart(float first, float second)
{
    return std::abs(std::bit_cast<int>(first) - std::bit_cast<int>(second));
}

double ulpErrorOfExp(float x, float result)
{
    const long double exact = std::exp(static_cast<long double>(x));
    return static_cast<double>(std::fabs(result - exact) / std::ldexp(1.0L, std::ilogb(exact) - 23));
}

} // namespace

/// The shipped comparison of a GPU with a CPU, on a machine that has no driver at all.
class ExampleTest : public QObject {
    Q_OBJECT

    TemporaryHome m_home;
    std::optional<WindowDriver> m_driver;

    void compareExp()
    {
        m_driver->clickCell(m_driver->cell("exp", "NVIDIA"));
        m_driver->click("compare");
        m_driver->settle();
    }

    void open(const QString& example)
    {
        m_driver->find<QAction>(example).trigger();
        m_driver->settle();
    }

    std::vector<float> resultsOfTrace(std::size_t trace)
    {
        return storedResults(m_driver->run(), m_driver->chart().chartData->traces[trace].key());
    }

private Q_SLOTS:
    void initTestCase() { m_home.keepOnlyDrivers({}); }

    void init()
    {
        m_driver.emplace(examplePath("cpu-vs-gpu.ulprun"));
        for (auto* table : m_driver->window().findChildren<QTableView*>()) {
            new QAbstractItemModelTester(table->model(), table);
            if (const auto* proxy = qobject_cast<QAbstractProxyModel*>(table->model())) {
                new QAbstractItemModelTester(proxy->sourceModel(), table);
            }
        }
        m_driver->settle();
    }

    void cleanup() { m_driver.reset(); }

    void opensOnTheComparisonAndSaysWhatToInstall()
    {
        open("cpu-vs-gpu.ulprun");
        QVERIFY(m_driver->chart().chartData->isComparison());
        QVERIFY(m_driver->label("headline").contains("different bits"));
        QVERIFY(m_driver->label("advice").contains("pocl-opencl-icd"));
        QCOMPARE(m_driver->cell("gelu", "NVIDIA").data().toString(), "✓ 1.0e-5");
        QCOMPARE(m_driver->cell("log", "NVIDIA", "relaxed").data().toString(), "✓ 3.5e-5");
    }

    void shareAndDistanceMatchAPlainLoop()
    {
        compareExp();
        const Chart& chart = m_driver->chart();
        QCOMPARE(chart.chartData->plan()[chart.chartData->traces[0].key().device].kind, DeviceKind::Cpu);
        QCOMPARE(chart.chartData->plan()[chart.chartData->traces[1].key().device].kind, DeviceKind::Gpu);
        const std::vector<float> cpu = resultsOfTrace(0);
        const std::vector<float> gpu = resultsOfTrace(1);
        int differing = 0;
        int widest = 0;
        for (int i = 0; i < inputCount; ++i) {
            differing += cpu[i] != gpu[i] ? 1 : 0;
            widest = std::max(widest, floatsApart(cpu[i], gpu[i]));
        }
        QVERIFY(differing > 0);
        QVERIFY(ui::qt(chart.caption).contains(ui::qt(withThousands(differing)) + " of 200,000 sampled inputs"));
        QVERIFY(ui::qt(chart.caption).contains(QString("gap seen is %1 ULP").arg(widest)));
        const std::vector<Point>& distances = chart.panels.at(1).series.at(0).points;
        QCOMPARE(std::ranges::max(distances, {}, &Point::value).value, widest);
        for (const Point& point : distances) {
            QCOMPARE(point.value, floatsApart(cpu[point.sample], gpu[point.sample]));
        }
    }

    void clickListsDisagreeingInputsWorstFirst()
    {
        compareExp();
        m_driver->clickChart({0.75, 0.5});
        m_driver->settle();
        const std::vector<float> gpu = resultsOfTrace(1);
        QVERIFY(m_driver->list().rows.size() > 10);
        double previous = INFINITY;
        for (const InputRow& row : m_driver->list().rows) {
            const auto x = static_cast<float>(row.inputs[0].value());
            const auto index = static_cast<int>(std::lround((x + 8.0) * 199999 / 16));
            const auto onCpu = static_cast<float>(row.readings[0]->results[0].value());
            QVERIFY(x > 3.5F && x < 4.5F);
            QCOMPARE(x, quickInput(index));
            QVERIFY(row.readings[1]->results[0].value() == gpu[index] && onCpu != gpu[index]);
            QCOMPARE(*row.gap->steps, std::uint64_t(floatsApart(onCpu, gpu[index])));
            QCOMPARE(ui::differingBits(row, 0).value,
                     std::bit_cast<unsigned>(onCpu) ^ std::bit_cast<unsigned>(gpu[index]));
            QVERIFY(std::fabs(ui::qt(row.exact[0]).toDouble() / std::exp(double{x}) - 1) < 1e-15);
            QVERIFY(std::fabs(row.readings[1]->error.in(Metric::Ulp)-ulpErrorOfExp(x, gpu[index])) < 1e-6);
            const double worst = std::max(ulpErrorOfExp(x, onCpu), ulpErrorOfExp(x, gpu[index]));
            QVERIFY(worst <= std::exchange(previous, worst) + 1e-6);
        }
    }

    void saysWhenNothingDisagrees()
    {
        m_driver->clickCell(m_driver->cell("exp", "PoCL"));
        m_driver->clickCell(m_driver->cell("exp", "PoCL", "no ±0"), Qt::ControlModifier);
        m_driver->settle();
        QCOMPARE(m_driver->label("drillSentence"), "None of the 200,000 inputs in view disagrees between the cells.");
        QVERIFY(m_driver->list().rows.empty());
    }

    void probeNameGivesAPanelForEachDevice()
    {
        m_driver->clickProbe("exp");
        m_driver->settle();
        const Chart& chart = m_driver->chart();
        QCOMPARE(chart.panels.size(), m_driver->run().plan.devices.size());
        QCOMPARE(chart.panels[0].series[0].name, "none, mad, no ±0, flush, finite, safe");
        QCOMPARE(chart.panels[0].series[1].name, "unsafe, relaxed, legacy");
        QCOMPARE(chart.panels[0].errors.positionOf(1), chart.panels[1].errors.positionOf(1));
    }

    void zoomsIntoStoredSamplesAndSaysSo()
    {
        compareExp();
        m_driver->dragChart({0.5, 0.5}, {0.75, 0.5});
        m_driver->settle();
        QVERIFY(ui::qt(m_driver->chart().caption).contains("is not on this machine"));
        QVERIFY(std::fabs(static_cast<double>(m_driver->chart().chartData->traces[0].size()) - inputCount / 4.0) <
                1000);
        for (int step = 0; step < 4; ++step) {
            m_driver->dragChart({0.3, 0.5}, {0.33, 0.5});
            m_driver->settle();
        }
        QCOMPARE(m_driver->label("drillSentence"), "There is no measured input in view.");
        m_driver->click("resetZoom");
        m_driver->settle();
        QCOMPARE(m_driver->chart().chartData->traces[0].size(), std::size_t{inputCount});
    }

    void hoversJumpsSortsAndCopies()
    {
        compareExp();
        m_driver->hoverChart({0.9, 0.3});
        QVERIFY(m_driver->find<ui::ChartView>().hoverText().startsWith("x = 6."));

        m_driver->type("jump", "banana");
        QVERIFY(m_driver->label("drillSentence").startsWith("'banana' is not a number."));
        m_driver->type("jump", "0x1p3");
        m_driver->settle();
        QVERIFY(m_driver->find<QTextBrowser>("bitFields").toPlainText().contains("0 10000010 00000000000000000000000"));
        m_driver->find<QAction>("copyInputs").trigger();
        const QString copied = QGuiApplication::clipboard()->text();
        QVERIFY2(copied.contains("\n8\t") && copied.contains("\t2980.9579870417282747\t"), qPrintable(copied));

        auto& table = m_driver->find<QTableView>("inputs");
        table.sortByColumn(0, Qt::AscendingOrder);
        QCOMPARE(table.model()->index(0, 0).data().toString().toFloat(), quickInput(inputCount - 200));
    }

    void filtersTheMatrix()
    {
        const QAbstractItemModel& matrix = *m_driver->find<ui::MatrixView>().model();
        m_driver->click("worstFirst");
        QCOMPARE(matrix.headerData(0, Qt::Vertical).toString(), "log · scaled");
        m_driver->type("matrixSearch", "L");
        QCOMPARE(matrix.rowCount(), 2);
        m_driver->click("onlyProblems");
        QCOMPARE(matrix.rowCount(), 0);
    }

    void showsAFailedBuildsLogAsPlainText()
    {
        Run run = m_driver->run();
        const CellKey key = run.plan.cells().front();
        run.put({key, Status::BuildFailed, "error: <b>expected</b> ';'"});
        run.plan.devices.front().label = "<i>GPU</i>";
        saveRun(run, m_home.path("failed.ulprun").toStdString());
        m_driver->window().session().open(m_home.path("failed.ulprun"));
        m_driver->settle();
        QVERIFY(m_driver->find<QPlainTextEdit>("chartMessage").toPlainText().contains("error: <b>expected</b> ';'"));
        QCOMPARE(m_driver->find<QLabel>("headline").textFormat(), Qt::PlainText);
        QCOMPARE(m_driver->cell("erf", "GPU").data().toString(), "⚠ build");
        QVERIFY(m_driver->cell("erf", "GPU").data(Qt::ToolTipRole).toString().contains("&lt;i&gt;GPU"));
    }

    void chartsASweepOfEveryFloat()
    {
        open("every-float.ulprun");
        m_driver->clickProbe("exp");
        m_driver->settle();
        // The known worst case of NVIDIA's exp.
        const InputRow& worst = m_driver->list().rows.at(0);
        QCOMPARE(worst.inputs[0].bits().value, std::uint64_t{0xc15e6398});
        QCOMPARE(worst.readings[0]->errorWords(Metric::Ulp), "1.93 ULP");
    }

    void everyExampleIsOfferedByItsQuestion()
    {
        QCOMPARE(ui::exampleRuns().size(), std::ssize(ui::examples));
        for (const QFileInfo& file : ui::exampleRuns()) {
            QVERIFY(m_driver->find<QAction>(file.fileName()).text().endsWith('?'));
        }
    }

    void anExampleOpensOnItsStory_data()
    {
        QTest::addColumn<QString>("page");
        QTest::addColumn<QStringList>("phrases");
        QTest::newRow("normalisation.ulprun")
            << "Explain"
            << QStringList{"Rounding is not the cause of 1.293604",
                           "approximate-divide:", "Build with -cl-fp32-correctly-rounded-divide-sqrt"};
        QTest::newRow("truncation.ulprun")
            << "Explain"
            << QStringList{"5.2 is not a float", "no driver is at fault", "Round down", "Round up", "Round to nearest"};
        QTest::newRow("gelu-legacy-options.ulprun")
            << "Advise" << QStringList{"The culprit: -cl-fast-relaxed-math", "Build with"};
    }

    void anExampleOpensOnItsStory()
    {
        QFETCH(QString, page);
        QFETCH(QStringList, phrases);
        open(QTest::currentDataTag());
        QCOMPARE(m_driver->currentPage(), page);
        for (const QString& phrase : phrases) {
            VERIFY_SAYS(m_driver->document(page.toLower() + "Document"), phrase);
        }
    }

    void weighsAnotherNumberWithoutTheDevices()
    {
        open("normalisation.ulprun");
        m_driver->type("observed", "1.2933872");
        m_driver->settle();
        QVERIFY(m_driver->run().explanations.at(0)->observed->isRounding);
        QVERIFY(!m_driver->document("explainDocument").contains("1.293604"));
        VERIFY_SAYS(m_driver->document("explainDocument"), "✓ recommended");
    }

    void explainsARowFromItsRecordedBits()
    {
        compareExp();
        const InputRow row = m_driver->list().rows.at(0);
        m_driver->click("explainRow");
        m_driver->settle();
        const std::vector<DeviceAnswer>& answers = m_driver->run().explanations.at(0)->answers;
        QVERIFY(answers.at(0).results == row.readings[0]->results && answers.at(1).results == row.readings[1]->results);
        QVERIFY(answers[1].cause != Cause::None);
    }

    void showsConversionsAndImages()
    {
        open("conversions-and-images.ulprun");
        QCOMPARE(m_driver->chart().form, Form::Results);
        QCOMPARE(m_driver->chart().panels.at(1).title, "convert_char_sat");
        VERIFY_SAYS(ui::qt(m_driver->chart().caption), "on which they all agree");
        QCOMPARE(*m_driver->list().rows.at(0).gap->steps, std::uint64_t{255}); // From one end of char to the other.
        for (const auto& [probe, onCpu, onGpu] : {std::tuple{"convert_char", "✓ wraps", "✓ clamps"},
                                                  {"convert_uchar", "✓ wraps", "✓ clamps"},
                                                  {"double-as-type", "✓ intact", "✓ intact"},
                                                  {"linear-filter", "○ ≥16 bits", "○ 8 bits"}}) {
            QCOMPARE(m_driver->cell(probe, "PoCL").data().toString(), onCpu);
            QCOMPARE(m_driver->cell(probe, "NVIDIA").data().toString(), onGpu);
        }
        m_driver->clickCell(m_driver->cell("linear-filter", "NVIDIA"));
        m_driver->settle();
        // Half a step of 1/256.
        const double peak =
            std::ranges::max(m_driver->chart().panels.at(0).series.at(0).points, {}, &Point::value).value;
        QVERIFY(std::fabs(peak * 512 - 1) < 0.02);
        QCOMPARE(std::ranges::count_if(m_driver->chart().panels[0].series[0].points,
                                       [](const Point& point) { return point.y > 0.5; }),
                 256);
    }

    void setsCudaBesideOpenCl()
    {
        open("cuda-vs-opencl.ulprun");
        VERIFY_SAYS(ui::qt(m_driver->chart().title), "(CUDA) and NVIDIA");
        VERIFY_SAYS(m_driver->label("match"), "-cl-fp32-correctly-rounded-divide-sqrt");
        const QModelIndex relaxed = m_driver->cell("exp", "CUDA", "≈relaxed");
        VERIFY_SAYS(relaxed.data(Qt::ToolTipRole).toString(), "--use_fast_math");
        m_driver->clickCell(m_driver->cell("exp", "CUDA"));
        m_driver->settle();
        QCOMPARE(m_driver->chart().panels.at(0).series.back().name, "limit: 3 ULP (for information)");
    }

    void keepsItsRunWhenAFileCannotBeOpened()
    {
        const std::size_t cells = m_driver->run().cells.size();
        m_driver->window().session().open(m_home.path("missing.ulprun"));
        m_driver->settle();
        QVERIFY(m_driver->find<QMessageBox>().text().contains("missing.ulprun"));
        QCOMPARE(m_driver->run().cells.size(), cells);
    }
};

REGISTER_TEST(ExampleTest)
#include "example_test.moc"
