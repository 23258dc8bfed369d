#include "core/basics/base/text.h"
#include "tests/support/interpreted.h"
#include "tests/support/registry.h"

#include <QProcess>
#include <QStandardPaths>
#include <QTemporaryDir>
#include <QTest>
#include <fmt/core.h>

#include <fstream>
#include <map>

using namespace ulpscope;
using namespace ulpscope::testing;

namespace {

/// The body starts at line 2.
std::string openClKernel(const QString& body)
{
    return ("kernel void k(global const float* x, global float* out, global int* n) { local float t[64]; "
            "int i = get_global_id(0), l = get_local_id(0), g = get_group_id(0);\n" +
            body + "\n}\n")
        .toStdString();
}

std::string cudaKernel(const QString& body)
{
    return ("__global__ void k(const float* x, float* out, int* n) { __shared__ float t[64]; "
            "int l = threadIdx.x, g = blockIdx.x, i = g * 64 + l;\n" +
            body + "\n}\n")
        .toStdString();
}

/// As in "race 3, uninitialised 4", with "harmless" before those that reach no output.
QString defectsOf(const std::string& text)
{
    const Interpretation result =
        interpret(interpretationOf(text, choicesFrom({256}, {64}, "x=ramp:256:1:1 out=zeros:256 n=zeros:4")));
    std::vector<std::string> found;
    found.reserve(result.defects.size());
    for (const Defect& defect : result.defects) {
        found.push_back(
            fmt::format("{}{} {}", defect.reachesOutput ? "" : "harmless ", nameOf(defect.kind), defect.line.line));
    }
    return QString::fromStdString(result.groupsRun == 4 ? join(found, ", ") : "not run: " + result.obstacle);
}

QString oclgrindsReport(const std::string& text)
{
    const QTemporaryDir folder;
    std::ofstream(folder.filePath("k.cl").toStdString()) << text;
    std::ofstream(folder.filePath("k.sim").toStdString())
        << "k.cl\nk\n256 1 1\n64 1 1\n<size=1024 float range=1:1:256>\n<size=1024 float fill=0>\n<size=16 int "
           "fill=0>\n";
    QProcess oclgrind;
    oclgrind.setWorkingDirectory(folder.path());
    oclgrind.setProcessChannelMode(QProcess::MergedChannels);
    oclgrind.start("oclgrind-kernel", {"--data-races", "--uninitialized", "--num-threads", "1", "--build-options",
                                       "-cl-opt-disable", "k.sim"});
    const bool ran =
        oclgrind.waitForFinished() && oclgrind.exitStatus() == QProcess::NormalExit && oclgrind.exitCode() == 0;
    return (ran ? "" : "failed: ") + oclgrind.readAll();
}

void addRowsThatOclgrindJudges()
{
    QTest::addColumn<QString>("body");
    QTest::addColumn<QString>("expected");
    const auto row = [](const char* name, const QString& body, const QString& expected) {
        QTest::newRow(name) << body << expected;
    };
    const QString filled = "t[l] = x[i]; barrier(CLK_LOCAL_MEM_FENCE);\n";
    row("reduction",
        filled + "for (int s = 32; s > 0; s >>= 1) { if (l < s) t[l] += t[l + s]; barrier(CLK_LOCAL_MEM_FENCE); }\n"
                 "if (l == 0) out[g] = t[0];",
        "");
    row("reduction without its barrier",
        filled + "for (int s = 32; s > 0; s >>= 1) { if (l < s) t[l] += t[l + s]; }\n"
                 "if (l == 0) out[g] = t[0];",
        "race 3");
    row("overwritten too early", filled + "float v = t[(l + 1) % 64];\nt[l] = 0;\nout[i] = v;", "race 3");
    row("sum without atomics", "out[0] += x[i];", "race 2");
    row("race between groups only", "if (l == 0) out[0] = x[i];", "race 2");
    row("neighbour in place", "out[i] = x[i];\nif (i == 64) out[i] += out[0];", "race 3");
    row("equal values", "out[0] = 3.0f;", "");
    row("atomics", "atomic_add(n, l); atomic_max(n + 1, i); out[atomic_inc(n + 2)] = 1.0f;", "");
    row("neighbouring bytes", "((global uchar*)out)[i] = l;", "");
    row("read past the end", "out[i] = x[i + 1];", "out-of-bounds 2");
    row("read before the start", "float v = x[i];\nout[i] = v - x[i - 1];", "out-of-bounds 3");
    row("write past the end", "out[i + 1] = x[i];", "out-of-bounds 2");
    row("local memory too small", filled + "t[l + (l == 63)] = 1.0f;", "out-of-bounds 3");
    row("sum that starts nowhere", "float s;\nfor (int j = 0; j < 4; j++)\ns += x[j];\nout[i] = s;", "uninitialised 4");
    row("set on one path", "float s;\nif (l < 9) s = 1.0f;\nout[i] = s;", "uninitialised 4");
    row("set on both paths", "float s;\nif (l < 9) s = 1.0f; else s = 2.0f;\nout[i] = s;", "");
    row("local memory half set", "if (l < 32) t[l] = x[i];\nbarrier(CLK_LOCAL_MEM_FENCE);\nout[i] = t[l];",
        "uninitialised 4");
    row("uninitialised but unused", "float s[2]; s[0] = x[i];\nfloat u = s[1] * 2;\nout[i] = s[0];", "");
    row("barrier in a branch", "if (l < 32)\nbarrier(CLK_LOCAL_MEM_FENCE);\nout[i] = 1.0f;", "barrier 3");
    row("barrier in an uneven loop", "for (int j = 0; j <= l % 2; j++)\nbarrier(CLK_LOCAL_MEM_FENCE);", "barrier 3");
}

} // namespace

class DefectsTest : public QObject {
    Q_OBJECT

private slots:
    void namesTheLine_data()
    {
        addRowsThatOclgrindJudges();
        const auto row = [](const char* name, const QString& body, const QString& expected) {
            QTest::newRow(name) << body << expected;
        };
        row("missing first barrier", "t[l] = x[i];\nout[i] = t[63 - l];", "race 3");
        row("harmless read past the end", "float v = x[i + 1];\nout[i] = i < 255 ? v : 0;", "harmless out-of-bounds 2");
        row("harmless race",
            "t[l] = x[i]; barrier(CLK_LOCAL_MEM_FENCE);\nfloat v = t[min(l + 1, 63)];\nt[l] = 0;\nout[i] = l == 63 ? v "
            ": 1;",
            "harmless race 3");
        row("read past the end decides a branch", "if (x[i + 1] > 5) out[i] = 1;", "out-of-bounds 2");
        row("uninitialised value chooses one that is dropped",
            "float s[2]; s[0] = 1;\nfloat v = s[l % 2] > 0 ? 1 : x[i];\nif (l % 2 == 0) out[i] = v;", "");
        row("uninitialised value chooses the output",
            "float s[2]; s[0] = 1; float v = 2;\nif (s[l % 2] > 0) v = x[i];\nout[i] = v;", "uninitialised 3");
        row("one lane unset", "float4 v;\nv.xy = x[i];\nv.z = 1;\nfloat4 w = v * 2;\nout[i] = w.w;", "uninitialised 5");
        row("unused lane unset", "float4 v;\nv.xyz = x[i];\nout[i] = cross(v, v.yzxw).x + (v > 0 ? v : -v).y;", "");
        row("lanes of one vector",
            "global float4* v = (global float4*)out;\nif (l == 0) v[g].x = 1;\nif (l == 1) v[g].y = 2;", "");
        row("float3 has padding", "float3 v; v.x = 1; v.y = 2; v.z = 3;\nif (i < 64) ((global float3*)out)[i] = v;",
            "");
        row("private array", "float s[4] = {1, 2, 3, 4};\nout[i] = s[l % 5];", "out-of-bounds 3");
        row("null pointer", "global float* p = 0;\nout[i] = p[1];", "out-of-bounds 3");
        row("sum by compare-and-swap",
            "global int* p = (global int*)out; int seen = *p, old;\n"
            "do { old = seen; seen = atomic_cmpxchg(p, old, as_int(as_float(old) + x[i])); } while (seen != old);",
            "");
        row("counter read too early",
            "local int c; if (l == 0) c = 0; barrier(CLK_LOCAL_MEM_FENCE);\natomic_inc(&c);\nout[i] = c;", "race 4");
        row("asynchronous copy",
            "event_t e = async_work_group_copy(t, x + 64 * g, 64, 0); wait_group_events(1, &e);\nout[i] = t[63 - l];",
            "");
    }

    void namesTheLine()
    {
        QFETCH(QString, body);
        QFETCH(QString, expected);
        QCOMPARE(defectsOf(openClKernel(body)), expected);
    }

    void oclgrindAgrees_data() { addRowsThatOclgrindJudges(); }

    void oclgrindAgrees()
    {
        if (QStandardPaths::findExecutable("oclgrind-kernel").isEmpty()) {
            QSKIP("Oclgrind is not installed.");
        }
        QFETCH(QString, body);
        QFETCH(QString, expected);
        const QString report = oclgrindsReport(openClKernel(body));
        const std::map<QString, QString> words{{"race", "data race"},
                                               {"out-of-bounds", "Invalid "},
                                               {"uninitialised", "ninitialized"},
                                               {"barrier", "divergence"}};
        const QString kind = expected.section(' ', 0, 0);
        QVERIFY2(kind.isEmpty() ? report.trimmed().isEmpty() : report.contains(words.at(kind)),
                 qPrintable(report.left(500)));
        // Oclgrind reports uninitialised data where it is stored, and not where it is read.
        if (!kind.isEmpty() && kind != "uninitialised") {
            QVERIFY2(report.contains("At line " + expected.section(' ', 1) + " "), qPrintable(report.left(500)));
        }
    }

    void paddingIsNoData()
    {
        const std::string text = "typedef struct { char tag; float3 place; short kind; } Item;\n"
                                 "kernel void k(global Item* out) {\n"
                                 "Item item; item.tag = 1; item.place = 2; SET\n"
                                 "out[get_global_id(0)] = item; }";
        const auto defectsWith = [&](const std::string& definition) {
            return interpret(
                       interpretationOf("#define SET " + definition + "\n" + text, choicesFrom({4}, {}, "out=zeros:4")))
                .defects;
        };
        QVERIFY(defectsWith("item.kind = 3;").empty());
        const std::vector<Defect> defects = defectsWith("");
        QCOMPARE(defects.size(), 1);
        QCOMPARE(defects[0].memory, "item");
        QCOMPARE(defects[0].line, (SourceLine{"test.cl", 5}));
        QCOMPARE(defects[0].byteOffset, 32);
    }

    void cuda_data()
    {
        QTest::addColumn<QString>("body");
        QTest::addColumn<QString>("expected");
        const QString warpSum = "t[l] = x[i]; __syncthreads();\n"
                                "for (int s = 16; s > 0; s /= 2) { if (l % 32 < s) t[l] += t[l + s]; %1 }\n"
                                "if (l % 32 == 0) out[i] = t[l];";
        QTest::newRow("warp barrier") << warpSum.arg("__syncwarp();") << "";
        QTest::newRow("no warp barrier") << warpSum.arg("") << "race 3";
        QTest::newRow("warp barrier between warps") << "t[l] = x[i]; __syncwarp();\nout[i] = t[63 - l];" << "race 3";
        QTest::newRow("threads that have ended")
            << "if (l >= 40) return;\nt[l] = x[i]; __syncthreads();\nout[i] = t[39 - l];" << "";
        QTest::newRow("two barriers") << "if (l < 32) __syncthreads();\nelse __syncthreads();" << "barrier 2";
        QTest::newRow("shuffle of some lanes") << "unsigned m = __ballot_sync(~0u, l % 32 < 8);\nif (l % 32 < 8) "
                                                  "out[i] = __shfl_xor_sync(m, x[i], 4);\n__syncthreads();"
                                               << "";
        QTest::newRow("last block sums up") << "__shared__ bool last; if (l == 0) { out[g] = x[i]; __threadfence(); "
                                               "last = atomicInc((unsigned*)n, 9) == 3; }\n"
                                               "__syncthreads(); if (last && l < 4) out[8 + l] = out[l];"
                                            << "";
        QTest::newRow("bit-fields") << "struct { int a : 3, b : 5; } s; s.a = 1;\nout[i] = s.a;" << "";
        QTest::newRow("through our own header") << "float v = 1;\nout[i] = v + __ldg(x + i + 1);" << "out-of-bounds 3";
    }

    void cuda()
    {
        QFETCH(QString, body);
        QFETCH(QString, expected);
        QCOMPARE(defectsOf(cudaKernel(body)), expected);
    }

    void aliasedArgumentsRace()
    {
        const std::string text = "kernel void k(global const float* x, global float* out) {\n"
                                 "int i = get_global_id(0); out[i] = x[7 - i]; }";
        QVERIFY(interpret(interpretationOf(text, choicesFrom({8}, {}, "x=ramp:8:1:1 out=zeros:8"))).defects.empty());
        const auto defects = interpret(interpretationOf(text, choicesFrom({8}, {}, "x=ramp:8:1:1 out=same:x"))).defects;
        QVERIFY(!defects.empty());
        QCOMPARE(defects[0].kind, Defect::Kind::Race);
        QVERIFY(defects[0].reachesOutput);
    }
};

REGISTER_TEST(DefectsTest)
#include "defects_test.moc"
