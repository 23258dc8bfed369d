#include "core/basics/base/text.h"
#include "core/devices/launching/device_launcher.h"
#include "core/math/formula/parser.h"
#include "core/math/reference/ieee.h"
#include "tests/support/drivers.h"
#include "tests/support/interpreted.h"
#include "tests/support/random_kernel.h"
#include "tests/support/registry.h"

#include <QTest>
#include <fmt/core.h>

#include <numeric>

using namespace ulpscope;
using namespace ulpscope::testing;

namespace {

/// The last storage, once the kernel has run.
template <typename Element>
std::vector<Element> outputOf(const std::string& text, const LaunchChoices& choices,
                              Arithmetic arithmetic = Arithmetic::Strict)
{
    InterpretationRequest request = interpretationOf(text, choices);
    request.arithmetic = arithmetic;
    const Interpretation result = interpret(request);
    if (!result.obstacle.empty() || !result.defects.empty()) {
        throw std::runtime_error("It is not clean. " + result.obstacle);
    }
    return elementsOf<Element>(result.storage.back());
}

/// Empty if the last storage has the same bits on both.
std::string differenceFromPocl(const std::string& text, const LaunchChoices& choices)
{
    static DeviceLauncher pocl(installedDevice("pocl").value(), Seconds(120), {});
    const InterpretationRequest request = interpretationOf(text, choices);
    const Interpretation result = interpret(request);
    if (result.groupsRun == 0 || !result.defects.empty()) {
        return "It is not clean. " + result.obstacle;
    }
    const LaunchOutcome outcome = pocl.run("#pragma OPENCL FP_CONTRACT OFF\n" + text, {}, request.launch);
    const auto ours = elementsOf<std::uint32_t>(result.storage.back());
    const auto theirs = elementsOf<std::uint32_t>(outcome.storage.rbegin()->second);
    const auto [our, their] = std::ranges::mismatch(ours, theirs);
    return our == ours.end() ? "" : fmt::format("word {}: {:#x}, but PoCL has {:#x}", our - ours.begin(), *our, *their);
}

/// Each work-item stores the expressions one after another.
std::string kernelStoring(const std::string& heading, const std::vector<std::string>& expressions)
{
    std::string text = fmt::format("{} out += get_global_id(0) * {};\n", heading, expressions.size());
    for (const std::string& expression : expressions) {
        text += fmt::format("*out++ = {};\n", expression);
    }
    return text + "}\n";
}

} // namespace

class InterpretedResultsTest : public QObject {
    Q_OBJECT

private slots:
    void randomKernelsGivePoclsBits()
    {
        Random random(1);
        for (int i = 0; i < 8; ++i) {
            const std::string text = randomKernel(random, KernelFunctions::CorrectlyRounded, 30).text();
            const std::string difference =
                differenceFromPocl(text, choicesFrom({256}, {64}, "x=uniform:1024:0.5:2 out=zeros:256"));
            QVERIFY2(difference.empty(), fmt::format("{}\n{}", difference, text).c_str());
        }
    }

    void integersAndConversionsGivePoclsBits()
    {
        std::vector<std::string> expressions{"a / (b | 1)",
                                             "a % (b | 1)",
                                             "(uint)a / ((uint)b | 1)",
                                             "a >> b",
                                             "(uint)a >> b",
                                             "a << b",
                                             "(short)a < (char)b",
                                             "mul24(a >> 9, b >> 9)",
                                             "upsample((short)a, (ushort)b)",
                                             "bitselect(a, b, c)",
                                             "select(a, b, c & 1)",
                                             "as_int(select((short2)(a), (short2)(b), as_short2(c)))",
                                             "any(as_char4(a)) + 2 * all(as_char4(b))",
                                             "as_int(shuffle2(as_char4(a), as_char4(b), as_uchar4(c)))",
                                             "as_int2((long)a * b).y",
                                             "as_char4(a)[b & 3]",
                                             "as_int(convert_char4_sat(as_short4((int2)(a, b)) >> (short)7))",
                                             "convert_uchar_sat_rte(f)",
                                             "convert_int_rtn(f)",
                                             "convert_int_rtp(f)",
                                             "(int)f",
                                             "as_int((float)a)",
                                             "as_int((float)(ulong)a)",
                                             "as_int(convert_float_rtz(a))",
                                             "as_int((float)(f * 0.1))",
                                             "isless((float2)(f, 1), (float2)(0, 2)).x",
                                             "as_int(f * 1e-42f)",
                                             "(vstore_half_rtz(f, 0, (half*)&h), h)",
                                             "as_int(vload_half(0, (half*)&h))"};
        for (const char* type : {"char", "ushort", "int", "uint", "long", "ulong"}) {
            for (const char* call :
                 {"abs(x)", "abs_diff(x, y)", "add_sat(x, y)", "sub_sat(x, y)", "hadd(x, y)", "rhadd(x, y)", "clz(x)",
                  "popcount(x)", "mul_hi(x, y)", "mad_hi(x, y, x)", "rotate(x, y)", "min(x, y)", "max(x, y)"}) {
                expressions.push_back(fmt::format(
                    "({{ {0} x = ({0})((long)a * c), y = ({0})((long)b * c); ulong r = {1}; (int)(r ^ r >> 31); }})",
                    type, call));
            }
        }
        const std::string text =
            kernelStoring("kernel void k(global const int4* x, global int* out) { int4 v = x[get_global_id(0)];\n"
                          "int a = v.x, b = v.y, c = v.z; float f = v.w / 4e6f; ushort h;",
                          expressions);
        QCOMPARE(differenceFromPocl(
                     text, choicesFrom({64}, {64},
                                       fmt::format("x=uniform:64:-2e9:2e9 out=zeros:{}", 64 * expressions.size()))),
                 "");
    }

    void groupsAndStructsGivePoclsBits()
    {
        const std::string text = R"(
            typedef struct { char tag; float3 place; double mass; } Body;
            constant int table[2][3] = {{1, 2, 3}, {4, 5, 6}};
            inline Body heavier(Body body) { body.mass *= 1.1; return body; }
            kernel void k(Body body, float2 shift, local float* t, global float* out) {
                int l = (get_local_id(2) * 2 + get_local_id(1)) * 4 + get_local_id(0);
                t[l] = heavier(body).mass + body.mass * get_global_id(0) + body.place.z * get_group_id(1) + shift.y;
                barrier(CLK_LOCAL_MEM_FENCE);
                float p = t[15 - l], q = get_num_groups(2);
                for (int j = 0; j < l; j++) { float swap = p; p = q + table[j & 1][l % 3]; q = swap; }
                switch (l % 4) { case 0: p += 1; case 1: p *= 3; break; default: p = -p; }
                out[((get_global_id(2) - 3) * 4 + get_global_id(1) - 2) * 8 + get_global_id(0) - get_global_offset(0)] = p;
            })";
        LaunchChoices choices =
            choicesFrom({8, 4, 4}, {4, 2, 2}, "body=1,2,3,4.1,5.3 shift=6,7.7 t=local:64 out=zeros:128");
        choices.offset = {1, 2, 3};
        QCOMPARE(differenceFromPocl(text, choices), "");
    }

    void imagesGivePoclsBits_data()
    {
        QTest::addColumn<QString>("arguments");
        const QString floats = "in=image:8x4:RGBA/FLOAT:ramp:0:1 out=image:16x16 s=sampler:";
        for (const char* sampler :
             {"nearest,edge", "nearest,clamp", "linear,edge", "linear,clamp", "normalized,nearest,repeat",
              "normalized,nearest,mirror", "normalized,linear,repeat", "normalized,linear,mirror"}) {
            QTest::newRow(sampler) << floats + sampler;
        }
        QTest::newRow("one channel") << "in=image:8x4:R/FLOAT:ramp:0:1 out=image:16x16 s=sampler:edge";
        QTest::newRow("bytes")
            << "in=image:8x4:RGBA/FLOAT:uniform:-0.2:1.2 out=image:16x16:RGBA/UNORM_INT8 s=sampler:edge";
        QTest::newRow("swapped")
            << "in=image:8x4:BGRA/UNORM_INT8:uniform:0:255 out=image:16x16:RGBA/UNORM_INT16 s=sampler:edge";
    }

    void imagesGivePoclsBits()
    {
        QFETCH(QString, arguments);
        // The weights are short binary fractions, so that filtering is exact.
        const std::string text =
            "kernel void k(read_only image2d_t in, sampler_t s, write_only image2d_t out) {\n"
            "int2 p = (int2)(get_global_id(0), get_global_id(1));\n"
            "write_imagef(out, p, read_imagef(in, s, convert_float2(p) * 0.65625f - 1.015625f)); }";
        QCOMPARE(differenceFromPocl(text, choicesFrom({16, 16}, {8, 8}, arguments.toStdString())), "");
    }

    void builtinsGiveWhatFormulasDo()
    {
        constexpr std::size_t count = 24;
        for (const ScalarType type : floatingTypes) {
            std::vector<std::string> calls;
            for (const Builtin& builtin : builtins()) {
                const bool isFloatOnly = builtin.name.starts_with("half_") || builtin.name.starts_with("native_") ||
                                         builtin.name.starts_with("fast_");
                if (builtin.isProbe() && !builtin.isOperator() && builtin.outputs.size() == 1 &&
                    builtin.name != "cross" && builtin.name != "nan" && (type == ScalarType::Float || !isFloatOnly)) {
                    std::vector<std::string> arguments;
                    arguments.reserve(builtin.parameters.size());
                    for (const Slot& slot : builtin.parameters) {
                        arguments.emplace_back(
                            slot.kind == Slot::Kind::Int ? "3" : std::array{"x", "y", "z"}[arguments.size()]);
                    }
                    calls.push_back(fmt::format("{}({})", builtin.name, join(arguments, ", ")));
                }
            }
            const InterpretationRequest request = interpretationOf(
                kernelStoring(fmt::format("#pragma OPENCL EXTENSION cl_khr_fp16 : enable\nkernel void k(global {0}* "
                                          "xs, global {0}* ys, global {0}* zs, global {0}* out) {{"
                                          "int i = get_global_id(0); {0} x = xs[i], y = ys[i], z = zs[i];",
                                          nameOf(type)),
                              calls),
                choicesFrom({count}, {},
                            fmt::format("xs=uniform:{0}:-1:3 ys=uniform:{0}:-1:3 zs=uniform:{0}:-1:3 out=zeros:{1}",
                                        count, count * calls.size())));
            const Interpretation result = interpret(request);
            QCOMPARE(result.obstacle, "");
            for (std::size_t call = 0; call < calls.size(); ++call) {
                const Calculation calculation = lower(parseFormula(calls[call], type), Width(1));
                Table inputs = emptyTable(calculation.inputTypes, count);
                for (std::size_t input = 0; input < inputs.size(); ++input) {
                    std::ranges::copy(*request.launch.storage[input].bytes(), inputs[input].bytes().begin());
                }
                const Column expected = ieeeResults(calculation, inputs).front();
                for (std::size_t i = 0; i < count; ++i) {
                    const Scalar got = Column::load(type, result.storage[3].bytes()->data(), i * calls.size() + call);
                    QVERIFY2(sameResult(got, Scalar::rounded(type, expected[i].value())), calls[call].c_str());
                }
            }
        }
    }

    void vectorBuiltinsHaveKnownValues()
    {
        const std::string text = R"(kernel void k(global float4* out) {
            float4 whole; int4 e; float4 v = (float4)(-1.25f, 2.5f, 8, 0.75f);
            out[0] = fract(v, &whole); out[1] = whole; out[2] = frexp(v, &e); out[3] = convert_float4(e);
            out[4] = cross((float4)(1, 2, 3, 9), (float4)(4, 5, 6, 9)); out[5] = normalize((float4)(0, 3, 0, 4));
            out[6] = (float4)(dot((float3)(1e8f, 1, -1e8f), (float3)(1)), (int)(v.z * 1e30f), (int)(v.x * INFINITY * 0), ilogb(v.z));
            out[7] = clamp(v, 0.0f, 3.0f);
        })";
        const std::vector<float> expected{0.75, 0.5,  0, 0.75,   -2, 2,  8, 0,   -0.625, 0.625, 0.5,
                                          0.75, 1,    2, 4,      0,  -3, 6, -3,  0,      0,     0.6F,
                                          0,    0.8F, 1, 0x1p31, 0,  3,  0, 2.5, 3,      0.75};
        QCOMPARE(outputOf<float>(text, choicesFrom({1}, {}, "out=zeros:8")), expected);
    }

    void nothingIsFused()
    {
        const std::string text =
            "#pragma OPENCL FP_CONTRACT ON\n"
            "kernel void k(float x, global float* out) { out[0] = x * x - 1; out[1] = mad(x, x, -1); }";
        QCOMPARE(outputOf<float>(text, choicesFrom({1}, {}, "x=0x1.0008p0 out=zeros:2")),
                 (std::vector<float>{0x1p-12, 0x1.0004p-12}));
    }

    void wideValuesSurviveMemoryAndDecideBranches()
    {
        const std::string text = R"(
            typedef struct { T value; } Box;
            kernel void k(T tiny, global T* scratch, global T* out) {
                local T shared[1]; Box box = {1 + tiny}, copy = box;
                shared[0] = copy.value; scratch[0] = shared[0];
                T x = scratch[0];
                T2 v = (T2)(x, -x);
                out[0] = x - 1; out[1] = x > 1; out[2] = (int)(2 - x); out[3] = log(x); out[4] = (v > 0 ? v : -v).y - 1;
                out[5] = x; out[6] = exp(1000 * x) / exp(1000 * x);
            })";
        const LaunchChoices choices = choicesFrom({1}, {}, "tiny=0x1p-30 scratch=zeros:1 out=zeros:7");
        const std::string floats = "#define T float\n#define T2 float2\n" + text;
        QCOMPARE(outputOf<float>(floats, choices, Arithmetic::Precise),
                 (std::vector<float>{0x1p-30, 1, 0, 0x1p-30, 0x1p-30, 1, 1}));
        std::vector<float> strict = outputOf<float>(floats, choices);
        QVERIFY(std::isnan(strict.back()));
        strict.pop_back();
        QCOMPARE(strict, (std::vector<float>{0, 0, 1, 0, 0, 1}));
        QCOMPARE(outputOf<double>("#define T double\n#define T2 double2\n" + text,
                                  choicesFrom({1}, {}, "tiny=0x1p-90 scratch=zeros:1 out=zeros:7"),
                                  Arithmetic::Precise),
                 (std::vector<double>{0x1p-90, 1, 0, 0x1p-90, 0x1p-90, 1, 1}));
    }

    void cudaHasItsIntrinsics()
    {
        const std::string text = R"(
            namespace ns {
            template <typename T> __device__ T twice(const T& x) { return x + x; }
            template <typename T> __global__ void k(T x, T* out) {
                extern __shared__ T s[];
                int l = threadIdx.x;
                T sum = l;
                for (int d = 16; d > 0; d /= 2) sum += __shfl_down_sync(~0u, sum, d);
                s[l] = sum;
                unsigned odd = __ballot_sync(~0u, l & 1);
                T up = __shfl_up_sync(~0u, (T)l, 3, 8), third = __shfl_sync(~0u, (T)l, 2, 16);
                int count = __syncthreads_count(l < 5);
                if (l != 58) return;
                float4 v = make_float4(s[0], s[32], up, third);
                T all[] = {v.x, v.y, v.z, v.w, (T)__popc(odd), (T)count, twice(x), __fadd_ru(x, 1e-20f), __fdiv_rz(x, 3), rsqrtf(4 * x),
                           __saturatef(x * 7), fmaxf(x, nanf("")), __half2float(__float2half(x + 1e-4f)), (T)__float2int_rn(x * 2.5f),
                           norm3df(x, 2, 2), (T)__mulhi(1 << 30, 12), (T)lroundf(x * 2.5f), __expf(0 * x)};
                memcpy(out, all, sizeof all);
            }})";
        LaunchChoices choices = choicesFrom({64}, {64}, "x=1 out=zeros:18");
        choices.sharedBytes = 256;
        QCOMPARE(outputOf<float>(text, choices), (std::vector<float>{496, 1520, 58, 50, 16, 5, 2, 0x1.000002p0,
                                                                     0x1.555554p-2, 0.5, 1, 1, 1, 2, 3, 3, 3, 1}));
    }

    void cudaHasItsSpecialFunctions()
    {
        const std::string text = "__global__ void k(double* out) { double all[] = {erfinv(1e-20), erfinv(-0.49), "
                                 "erfinv(0.999), erfcinv(1e-300),\n"
                                 "erfcinv(1.25), normcdfinv(0.975), j0(2.0), y1(2.0), erfcx(30.0), normcdf(-3.0), "
                                 "erfinv(1.0)}; memcpy(out, all, sizeof all); }";
        // From mpmath.
        const std::vector<double> expected{0x1.4ece9be5f16acp-67,
                                           -0x1.dd0ca888f8b2bp-2,
                                           0x1.29d311405cdb4p+1,
                                           0x1.a359fd2c5e942p+4,
                                           -0x1.cd70681d5ff70p-3,
                                           0x1.f5c0331eeff83p+0,
                                           0x1.ca873fb24cef8p-3,
                                           -0x1.b667a39146647p-4,
                                           0x1.33f3abfd60d6fp-6,
                                           0x1.61de1f985b5d7p-10,
                                           INFINITY};
        QCOMPARE(outputOf<double>(text, choicesFrom({1}, {1}, "out=zeros:11")), expected);
    }

    void tilesShuffleAmongThemselves()
    {
        const std::string text =
            "#include <cooperative_groups.h>\nnamespace cg = cooperative_groups;\n"
            "__global__ void k(const int* x, int* out) { auto tile = "
            "cg::tiled_partition<16>(cg::this_thread_block());\n"
            "int sum = __ldcs(x + threadIdx.x); for (int d = 8; d > 0; d /= 2) sum += tile.shfl_down(sum, d);\n"
            "if (tile.thread_rank() == 0) __stcs(out + tile.meta_group_rank(), sum); }";
        QCOMPARE(outputOf<int>(text, choicesFrom({64}, {64}, "x=ramp:64:0:1 out=zeros:4")),
                 (std::vector{120, 376, 632, 888}));
    }

    void followsPointersInStructs()
    {
        const Listing listing = listingOfText("struct View { int n; float* data; };\n"
                                              "__global__ void k(View view) { view.data[threadIdx.x] = view.n; }");
        Launch launch = makeLaunch(listing, choicesFrom({2}, {2}, "view=7"));
        launch.storage = {Buffer(Bytes(12))};
        launch.arguments[0].pointers = {{8, {0, 4, 8}}};
        QCOMPARE(elementsOf<float>(interpret({listing.text, launch}).storage[0]), (std::vector<float>{0, 7, 7}));
    }

    void floatingAtomicsComeInOrder()
    {
        const InterpretationRequest request = interpretationOf(
            "__global__ void k(const float* x, float* out) { atomicAdd(out, x[blockIdx.x * 32 + threadIdx.x]); }",
            choicesFrom({4096}, {32}, "x=uniform:4096:0:1 out=zeros:1"));
        const auto x = elementsOf<float>(request.launch.storage[0]);
        QCOMPARE(elementsOf<std::uint32_t>(interpret(request).storage[1])[0],
                 std::bit_cast<std::uint32_t>(std::accumulate(x.begin(), x.end(), 0.0F)));
    }

    void findsWritersWithoutRunningEveryGroup()
    {
        InterpretationRequest request = interpretationOf(
            "kernel void k(global int* count, global float* out) { int x = get_global_id(0), y = get_global_id(1);\n"
            "atomic_inc(count); out[x * 512 + 511 - y] = x + 1000 * y; }",
            choicesFrom({512, 512}, {8, 8}, "count=zeros:1 out=zeros:262144"));
        const std::size_t index = 301 * 512 + 511 - 77;
        request.places = {{1, 4 * index}};
        request.stepLimit = 40'000;
        const Interpretation result = interpret(request);
        QVERIFY(result.groupsRun > 2 && result.groupsRun < 40);
        QCOMPARE(result.groupsInAll, 4096);
        QCOMPARE(result.writers.at(0), (WorkSize{301, 77}));
        QCOMPARE(result.storedTypes[1], ScalarType::Float);
        QCOMPARE(elementsOf<std::uint32_t>(result.known[0])[0], 0);
        const auto known = elementsOf<std::uint32_t>(result.known[1]);
        const auto values = elementsOf<float>(result.storage[1]);
        QVERIFY(known[index] != 0 && known[511] != 0 && known[std::size_t{511} * 512] != 0);
        QCOMPARE(std::ranges::count(known, 0x01010101), 64 * result.groupsRun);
        for (std::size_t i = 0; i < known.size(); ++i) {
            const std::size_t expected = i / 512 + 1000 * (511 - i % 512);
            QVERIFY(known[i] == 0 || values[i] == static_cast<float>(expected));
        }
    }

    void stopsAtTheStepLimit()
    {
        InterpretationRequest request =
            interpretationOf("kernel void k(global int* out) { out[0] = 1; while (out[1] == 0) {} }",
                             choicesFrom({1}, {}, "out=zeros:2"));
        request.stepLimit = 100'000;
        const Interpretation result = interpret(request);
        QCOMPARE(result.groupsRun, 0);
        QCOMPARE(elementsOf<std::uint64_t>(result.known.at(0))[0], 0);
    }

    void saysWhatItLacks()
    {
        const std::string text = "__global__ void k(int n, int* out) {\nif (n > 0) asm(\"exit;\");\n*out = 1; }";
        QCOMPARE(interpret(interpretationOf(text, choicesFrom({1}, {1}, "n=1 out=zeros:1"))).obstacle,
                 "test.cu:2: The interpreter does not run inline assembly.");
        QCOMPARE(outputOf<int>(text, choicesFrom({1}, {1}, "n=0 out=zeros:1")), std::vector{1});
    }
};

REGISTER_TEST(InterpretedResultsTest)
#include "results_test.moc"
