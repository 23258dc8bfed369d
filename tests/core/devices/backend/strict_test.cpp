#include "core/basics/number/scalar_text.h"
#include "core/devices/driver/discovery.h"
#include "core/records/run/resumption.h"
#include "core/results/store/run_file.h"
#include "tests/support/registry.h"
#include "tests/support/samples.h"

#include <QTemporaryDir>
#include <QTest>

using namespace ulpscope;
using namespace ulpscope::testing;

class StrictTest : public QObject {
    Q_OBJECT

private slots:
    void roundsEveryStepAndFusesNothing()
    {
        const auto bitsOf = [](const char* formula, const char* inputs, ScalarType type) {
            return bitsText(
                explained(formula, inputs, strictDevice(), "none", Width(1), type).answers.at(0).results.at(0));
        };
        // Fused, this would be 0x342af6c4.
        QCOMPARE(bitsOf("x*x+y", "x=1.0002 y=-1.0004", ScalarType::Float), "0x34000000");
        // e is 2.71875 as a half.
        QCOMPARE(bitsOf("exp(x)", "x=1", ScalarType::Half), "0x4170");
        QCOMPARE(bitsOf("convert_char_sat_rte(x)", "x=2.5", ScalarType::Float), "0x02");
    }

    void isMeasuredAtEveryWidth()
    {
        for (const char* formula : {"sinpi(x)", "dot(x, y)"}) {
            const Cell cell =
                onlyCell(sweepPlan(formula, strictDevice(), {.widths = {Width(3)}, .inputs = {{"1:2"}, 500}}));
            QVERIFY2(cell.figures, formula);
            QCOMPARE(cell.figures->scaledError.value(), cell.figures->ieeeScaledError.value());
            QCOMPARE(cell.figures->verdict, Verdict::Unspecified);
        }
    }

    void isSavedAndResumedButNotListed()
    {
        const QTemporaryDir folder;
        const std::string file = folder.filePath("strict.ulprun").toStdString();
        saveRun(Run::of(sweepPlan("sqrt(x)", strictDevice(), {.types = {ScalarType::Half}})), file);
        const std::vector<Device> installed = discoverDevices().devices;
        QCOMPARE(std::ranges::count(installed, Api::Strict, &Device::api), 0);

        const Figures figures =
            onlyCell(resumptionOf(loadRun(file), installed, Failures::Retried).plan).figures.value();
        QCOMPARE(figures.count, 65536U);
        QVERIFY(figures.maxUlp->value > 0.49 && figures.maxUlp->value <= 0.5);
    }
};

REGISTER_TEST(StrictTest)
#include "strict_test.moc"
