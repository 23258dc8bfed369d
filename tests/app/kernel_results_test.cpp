#include "core/records/run/launches.h"
#include "core/results/report/repeat_commands.h"
#include "core/results/store/run_file.h"
#include "tests/support/drivers.h"
#include "tests/support/registry.h"

#include <QJsonArray>
#include <QJsonDocument>
#include <QJsonObject>
#include <QProcess>
#include <QTemporaryDir>
#include <cmath>
#include <fstream>

using namespace ulpscope;

/// What the command line does with the results of whole kernels.
class KernelResultsTest : public QObject {
    Q_OBJECT

    QTemporaryDir m_folder;
    QJsonObject m_printed;
    QString m_errors;

    int shell(const QString& line)
    {
        QProcess process;
        process.setWorkingDirectory(m_folder.path());
        process.start("sh", {"-c", "PATH=$0:$PATH; " + line, QString(ULPSCOPE_PROGRAM_DIR)});
        process.waitForFinished(-1);
        m_printed = QJsonDocument::fromJson(process.readAllStandardOutput()).object();
        m_errors = process.readAllStandardError();
        return process.exitCode();
    }

    int cli(const QString& arguments) { return shell("ulpscope-cli " + arguments + " --json"); }
    QJsonValue printed(const char* name) const { return m_printed[name]; }

    void writeKernel(const char* file, const std::string& body) const
    {
        std::ofstream(m_folder.filePath(file).toStdString())
            << "#pragma OPENCL FP_CONTRACT OFF\nkernel void k(global const float* x, global float* out) {\n  int i = "
               "get_global_id(0);\n"
            << body << "\n}\n";
    }

    /// 1 + 2^-12 squared is 1 + 2^-11 + 2^-24, whose last term only a fused operation keeps.
    const QString m_square = " --global 1 --local 1 --arg x=fill:1:1.000244140625 --arg out=zeros:1 --device pocl";

private slots:
    void initTestCase()
    {
        if (!testing::installedDevice("pocl")) {
            QSKIP("PoCL is not installed.");
        }
        writeKernel("fused.cl", "out[i] = fma(x[i], x[i], -1.0f);");
        writeKernel("plain.cl", "out[i] = x[i] * x[i] - 1.0f;");
        QCOMPARE(cli("kernel fused.cl --save fused.ulprun" + m_square), 0);
        QCOMPARE(cli("kernel plain.cl --save plain.ulprun" + m_square), 0);
    }

    void diffJudgesAnEditByItsError()
    {
        QCOMPARE(cli("diff --strict fused.ulprun fused.ulprun"), 0);
        QCOMPARE(printed("unchanged"), 1);
        QCOMPARE(cli("diff fused.ulprun plain.ulprun"), 1);
        QCOMPARE(printed("changes")[0]["change"], "worse");
        QCOMPARE(printed("changes")[0]["new"]["scaled_error"].toDouble(), 0x1p-24 / (0x1p-11 + 0x1p-24));
        QCOMPARE(cli("diff plain.ulprun fused.ulprun"), 0);
        QCOMPARE(printed("changes")[0]["change"], "better");
        QCOMPARE(cli("diff --strict plain.ulprun fused.ulprun"), 1);
    }

    void diffDoesNotCompareOtherInputs()
    {
        QCOMPARE(cli("kernel fused.cl --save other.ulprun" + QString(m_square).replace("1.000244140625", "3")), 0);
        QCOMPARE(cli("diff fused.ulprun other.ulprun"), 3);
        QVERIFY2(m_errors.contains("no counterpart on the same inputs"), qPrintable(m_errors));
    }

    void diffDoesNotBlameChance()
    {
        for (const char* name : {"fused.ulprun", "plain.ulprun"}) {
            Run run = loadRun(m_folder.filePath(name).toStdString());
            Launches launches = *run.answersOf<Launches>().at(0);
            MeasuredLaunch measured = *launches.launches.at(0);
            measured.results.at(0).isRepeatable = false;
            launches.launches = {std::make_shared<const MeasuredLaunch>(measured)};
            run.answers = {std::make_shared<const Launches>(launches)};
            saveRun(run, m_folder.filePath(QString("varying-") + name).toStdString());
        }
        QCOMPARE(cli("diff --strict varying-fused.ulprun varying-plain.ulprun"), 0);
        QCOMPARE(printed("unrepeatable"), 1);
        QCOMPARE(cli("diff fused.ulprun varying-plain.ulprun"), 0);
        QCOMPARE(printed("changes")[0]["change"], "different");
    }

    void showJoinsTheResultsOfOneLaunch()
    {
        QCOMPARE(cli("kernel fused.cl --options=-cl-mad-enable --save mad.ulprun" + m_square), 0);
        QCOMPARE(cli("show fused.ulprun mad.ulprun plain.ulprun --save all.ulprun"), 0);
        QCOMPARE(cli("show all.ulprun"), 0);
        QCOMPARE(printed("launches").toArray().size(), 2);
        QCOMPARE(printed("launches")[0]["results"].toArray().size(), 2);
        QCOMPARE(printed("launches")[0]["results"][1]["outputs"][0]["differing_from_first"], 0);
    }

    void driftFollowsAPlainLoop()
    {
        constexpr int launches = 20;
        writeKernel("chaos.cl", "out[i] = 3.875f * x[i] * (1.0f - x[i]);");
        QCOMPARE(cli("kernel chaos.cl --global 1 --local 1 --arg x=fill:1:0.3 --arg out=zeros:1 --device pocl --feed "
                     "out=x --repeat 20 --save chaos.ulprun"),
                 0);
        QCOMPARE(cli("show chaos.ulprun"), 0);
        const QJsonValue result = printed("launch_drifts")[0]["results"][0];
        QVERIFY(result["first_difference"].isNull());
        float device = 0.3F;
        float reference = device;
        for (int launch = 0; launch < launches; ++launch) {
            device = 3.875F * device * (1 - device);
            reference = static_cast<float>(3.875 * reference * (1.0 - reference));
            QCOMPARE(result["scaled_error"][launch].toDouble(-1),
                     std::fabs(static_cast<double>(device) - reference) / reference);
        }
        QVERIFY(device != reference);
        QCOMPARE(shell(QString::fromStdString(
                           repeatCommands(loadRun(m_folder.filePath("chaos.ulprun").toStdString())).back()) +
                       " --json"),
                 0);
        QCOMPARE(printed("launch_drifts")[0]["results"][0], result);
    }

    void refusesAFeedThatDoesNotFit()
    {
        QCOMPARE(cli("kernel fused.cl --feed x=out --repeat 2" + m_square), 2);
        QVERIFY2(m_errors.contains("cannot write x"), qPrintable(m_errors));
        QCOMPARE(cli("kernel fused.cl --feed out=x --repeat 2" + QString(m_square).replace("zeros:1", "zeros:2")), 2);
        QVERIFY2(m_errors.contains("it has 8 bytes, and x has 4"), qPrintable(m_errors));
    }

    void adviceNamesTheFlagThatChangesTheResult()
    {
        writeKernel("lost.cl", "out[i] = x[i];\n#ifdef __FAST_RELAXED_MATH__\nout[i] *= 1.5f;\n#endif");
        QCOMPARE(cli("advise lost.cl --check --options='-cl-mad-enable -cl-fast-relaxed-math' --save advice.ulprun" +
                     m_square),
                 1);
        QCOMPARE(printed("results")[0]["culprits"], QJsonArray{"-cl-fast-relaxed-math"});
        QCOMPARE(printed("results")[0]["error"].toDouble(), 0.5);
        QVERIFY(!printed("results")[0]["recommended"].toString("fast").contains("fast"));
        QCOMPARE(cli("advise advice.ulprun --device pocl --match strict"), 0);
        QCOMPARE(printed("results")[0]["within_tolerance"], false);
        QCOMPARE(printed("results")[0]["differing"], 0);
    }
};

REGISTER_TEST(KernelResultsTest)
#include "kernel_results_test.moc"
