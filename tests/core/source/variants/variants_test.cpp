#include "core/measuring/arguments/source_file.h"
#include "core/measuring/launches/output_figures.h"
#include "core/measuring/launches/prepared_kernel.h"
#include "tests/support/drivers.h"
#include "tests/support/launches.h"
#include "tests/support/random_kernel.h"
#include "tests/support/registry.h"

#include <fmt/core.h>

using namespace ulpscope;
using namespace ulpscope::testing;

namespace {

const char* const imageArguments = "in=image:16x16:uniform:0:1 out=image:16x16 s=sampler set=2.2,1 bytes=zeros:256";

/// How far a variant on a device is from the interpreter, which shares no code with it.
Distance distanceFromInterpreter(const Launch& launch, Arithmetic arithmetic, const Device& device,
                                 const char* options = "none")
{
    LaunchContext context;
    const PreparedKernel kernel(launch, device, OptionSet::parse(options), context);
    const StorageContents onDevice =
        (arithmetic == Arithmetic::Precise
             ? kernel.run(wideVariant(kernel.listing(), kernel.launch()))
             : kernel.runStrict(std::vector(kernel.listing().operations.size(), Strictness::Exact)))
            .storage;
    const Interpretation run = interpret(
        {context.listingOf(*launch.source, launch.kernel)->text, launch, arithmetic, false, maxInterpretedSteps});
    MeasuredLaunch measured{.launch = launch, .outputs = possibleOutputsOf(launch)};
    StorageContents interpreted;
    for (const LaunchOutput& output : measured.outputs) {
        interpreted[output.view.storage] = run.storage.at(output.view.storage);
        measured.scales.push_back(scaleOf(output.valuesIn(interpreted).value()));
    }
    return distanceBetween(onDevice, interpreted, measured);
}

/// Four calls to a kernel, since Rusticl takes minutes over one with them all.
std::string kernelCalling(const std::string& calls, const std::string& type)
{
    return fmt::format("kernel void k(global const {0}* a, global const {0}* b, global {0}4* out) {{\n"
                       "int i = get_global_id(0); {0} x = a[i], y = b[i]; out[i] = ({0}4)({1}); }}",
                       type, calls);
}

} // namespace

class VariantsTest : public QObject {
    Q_OBJECT

private slots:
    void strictKernelsGiveTheInterpretersBits()
    {
        Random random(5);
        for (const char* options : {"none", "-cl-fast-relaxed-math"}) {
            const Launch launch =
                launchOf(randomKernel(random).text(), {256}, {32}, "x=uniform:1024:0.5:2 out=zeros:256");
            const Distance distance =
                distanceFromInterpreter(launch, Arithmetic::Strict, installedDevice("pocl").value(), options);
            QCOMPARE(distance.compared, 256U);
            QCOMPARE(distance.differing, 0U);
        }
    }

    void everyKindOfOperationCanBeStrict()
    {
        const Launch launch = launchOf(R"(kernel void k(global const float* x, global float* out, global int* whole) {
            int i = get_global_id(0);
            float a[2] = {x[i], -x[i]}, *p = a, cosine, nan = (x[i] - x[i]) / (x[i] - x[i]);
            *p++ /= 3.0f;
            float before = a[1]++, sine = sincos(x[i], &cosine);
            float2 v = (float2)(x[i]) / (float2)(3, 7);
            v.x *= native_recip(x[i]);
            v += mad(v, 0.3f, (float2)(0.1f));
            out[i] = a[0] + *p * before + sine * cosine + dot(v, v) + ((x[i] + 1e5f) - 1e5f);
            whole[i] = (uchar)(x[i] * 300) + convert_int(x[i] * 1e10f) / 4096 + 1000 * (isnan(nan) + 2 * (nan != nan) + 4 * (nan < 1));
        })",
                                       {256}, {32}, "x=uniform:256:0.5:2 out=zeros:256 whole=zeros:256");
        QCOMPARE(distanceFromInterpreter(launch, Arithmetic::Strict, installedDevice("pocl").value(),
                                         "-cl-fast-relaxed-math")
                     .differing,
                 0U);
    }

    void pairsRoundCorrectly_data()
    {
        QTest::addColumn<QString>("platform");
        QTest::addColumn<QString>("type");
        QTest::newRow("floats without double") << "rusticl" << "float";
        QTest::newRow("doubles") << "pocl" << "double";
    }

    void pairsRoundCorrectly()
    {
        QFETCH(QString, platform);
        QFETCH(QString, type);
        for (const char* calls :
             {"x / y, sqrt(y), rsqrt(y), cbrt(x)", "hypot(x, y), exp(x), exp2(x), exp10(x)",
              "expm1(x / 8), log(y), log2(y), log10(y)", "log1p(y / 64), pow(y, x), pown(x, 3), rootn(y, 5)",
              "sin(x * 999), tan(x), atan(x), atan2(x, y)", "asin(x / 8), acos(x / 8), cos(x), x",
              "sinh(x), cosh(x), tanh(x), powr(y, x)"}) {
            const Launch launch = launchOf(kernelCalling(calls, type.toStdString()), {256}, {32},
                                           "a=uniform:256:-8:8 b=uniform:256:0.01:50 out=zeros:256");
            const Distance distance =
                distanceFromInterpreter(launch, Arithmetic::Strict, installedDevice(qPrintable(platform)).value());
            QCOMPARE(distance.compared, 1024U);
            QVERIFY2(
                distance.differing == 0,
                qPrintable(QString("%1 in lane %2 of %3").arg(distance.differing).arg(distance.worst % 4).arg(calls)));
        }
    }

    void wideKernelsAgreeWithTheInterpreter_data()
    {
        QTest::addColumn<QString>("file");
        QTest::addColumn<QString>("arguments");
        QTest::newRow("images and private pointers") << "image.cl" << imageArguments;
        QTest::newRow("cancellation") << "variance.cl" << "x=normal:384:1000:1 out=zeros:16 n=24";
        QTest::newRow("translated") << "softmax.cu" << "x=uniform:384:-2:2 out=zeros:16 n=24";
    }

    void wideKernelsAgreeWithTheInterpreter()
    {
        QFETCH(QString, file);
        QFETCH(QString, arguments);
        const WorkSize size = file == "image.cl" ? WorkSize{16, 16} : WorkSize{16};
        const Launch launch = launchOf(readSourceFile(ULPSCOPE_SOURCE_DIR "/tests/data/kernels/" + file.toStdString()),
                                       size, size, arguments.toStdString());
        const Distance distance = distanceFromInterpreter(launch, Arithmetic::Precise, installedDevice("pocl").value());
        QVERIFY(distance.compared >= 16);
        QVERIFY2(distance.scaled < 1e-6, qPrintable(QString::number(distance.scaled)));
        QCOMPARE(distanceFromInterpreter(launch, Arithmetic::Strict, installedDevice("pocl").value()).differing, 0U);
    }

    void aTranslationWithStructsAndAtomicsAgreesWithTheInterpreter()
    {
        const Launch launch = launchOf(readSourceFile(ULPSCOPE_SOURCE_DIR "/tests/data/kernels/with_host_code.cu"),
                                       {16}, {16}, "x=uniform:16:-2:2 y=zeros:16 total=zeros:1 p=2,16,1,2,3 flag=1");
        const Distance distance = distanceFromInterpreter(launch, Arithmetic::Strict, installedDevice("pocl").value());
        QCOMPARE(distance.compared, 65U);
        QCOMPARE(distance.differing, 0U);
    }

    void localMemoryIsWidenedToo()
    {
        const Launch launch = launchOf(
            "kernel void k(global const float* x, local float* t, global float* out) { int l = get_local_id(0);\n"
            "t[l] = x[l] + 1e8f; barrier(CLK_LOCAL_MEM_FENCE); out[l] = t[31 - l] - 1e8f; }",
            {32}, {32}, "x=ramp:32:0:1 t=local:128 out=zeros:32");
        LaunchContext context;
        const PreparedKernel kernel(launch, installedDevice("pocl").value(), {}, context);
        QCOMPARE(elementsOf<float>(kernel.run(wideVariant(kernel.listing(), launch)).storage.at(1))[2], 29.0f);
    }

    void floatsThatAreReadAsBitsAreNotWidened()
    {
        QVERIFY(!listingOfText("kernel void k(global float* x) { float v = x[0]; x[1] = *(int*)&v; }")
                     .wide.obstacle.empty());
        QVERIFY(!listingOfText("typedef struct { float a[2]; } S; float f(float* p) { return p[1]; }\n"
                               "kernel void k(global float* x) { S s = {{x[0], x[1]}}; x[2] = f(s.a); }")
                     .wide.obstacle.empty());
    }
};

REGISTER_TEST(VariantsTest)
#include "variants_test.moc"
