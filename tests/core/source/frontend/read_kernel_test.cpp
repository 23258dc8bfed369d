#include "core/measuring/arguments/source_file.h"
#include "core/source/listing/read_kernel.h"
#include "core/source/listing/text_editor.h"
#include "tests/support/interpreted.h"
#include "tests/support/registry.h"

#include <QTemporaryDir>
#include <algorithm>
#include <fstream>

using namespace ulpscope;
using namespace ulpscope::testing;

namespace {

std::string writtenText(const Listing& listing, const Expression& expression)
{
    const auto& [file, span] = expression.written.value();
    return listing.source.files[file].text.substr(span.begin, span.end - span.begin);
}

Diagnostic firstErrorIn(const std::string& text)
{
    try {
        listingOfText(text);
    } catch (const CompileError& error) {
        return error.errors().front();
    }
    return {};
}

} // namespace

class ReadKernelTest : public QObject {
    Q_OBJECT

private slots:
    void includedFilesAreGatheredAndThenNotNeeded()
    {
        const QTemporaryDir temporary;
        const std::filesystem::path folder = temporary.path().toStdString();
        std::filesystem::create_directories(folder / "with space");
        std::filesystem::create_directories(folder / "source");
        std::ofstream(folder / "with space/gain.h")
            << "\xef\xbb\xbf#pragma once\r\nfloat gain(float x) {\r\n  return x * GAIN; }";
        const std::string text = "#include \"gain.h\"\n#include <gain.h>\nfloat unused(float x) { return x / 3; }\n"
                                 "kernel void k(global float* x) { x[0] = gain(x[0]) + M_PI_F; }\n";
        const Listing first = readKernel(
            readRequestFor(folder / "source/k.cl", text, "", {"GAIN=2 + 1"}, {(folder / "with space").string()}));
        std::filesystem::remove_all(folder / "with space");
        const Listing again = readKernel({first.source});

        QCOMPARE(again.source, first.source);
        QCOMPARE(again.source.files.at(1).path, "../with space/gain.h");
        QCOMPARE(again.operations.at(0).line, (SourceLine{"../with space/gain.h", 3}));
        QCOMPARE(again.operations.back().line, (SourceLine{"k.cl", 4}));
        QVERIFY(again.text.find("unused") == std::string::npos && again.text.find("M_PI_F") != std::string::npos);
        QVERIFY(again.wholeText.find("unused") != std::string::npos);
        // It stands alone, and means the same.
        QCOMPARE(readKernel({{Language::OpenCl, {{"k.cl", again.wholeText}}}}).text, again.text);
    }

    void anOperationInAMacroBelongsToTheLineThatUsesIt()
    {
        const Listing listing = listingOfText(
            "#define HALF(v) ((v) * 0.5f)\nkernel void k(global float* x) {\n x[0] = HALF(x[1] + x[2]);\n}");
        QCOMPARE(listing.operations.size(), 2U);
        QCOMPARE(listing.operations[0].line.line, 3U);
        QCOMPARE(writtenText(listing, listing.operations[0].whole), "(v) * 0.5f");
        QCOMPARE(writtenText(listing, listing.operations[1].whole), "x[1] + x[2]");
    }

    void aMacroThatAlsoServesIntegersIsNotEdited()
    {
        const Listing listing = listingOfText(
            "#define MAD(a, b, c) ((a) * (b) + (c))\nkernel void other(global uint* n) { *n = MAD(*n, 3u, 1u); }\n"
            "kernel void k(global float* x) { x[0] = MAD(x[0], x[1], x[2] / 3); }");
        QVERIFY(!listing.operations.at(0).whole.written);
        QCOMPARE(writtenText(listing, listing.operations.at(2).whole), "x[2] / 3");
    }

    void parametersHaveOpenClsLayout()
    {
        const Listing listing = listingOfText("typedef struct { char tag; float3 at; short pair[2]; } Item;\n"
                                              "kernel void k(global Item* items, constant half* table, local float4* "
                                              "tile, write_only image3d_t out, sampler_t s, ulong2 size) {}");
        const std::vector<Parameter>& parameters = listing.kernel.parameters;
        QCOMPARE(parameters[0].element.size, 48U);
        QCOMPARE(parameters[0].element.fields[1].offset, 16U);
        QCOMPARE(parameters[0].element.fields[1].count, 3U);
        QCOMPARE(parameters[0].element.fields[2].offset, 32U);
        using enum Parameter::Kind;
        QVERIFY(std::ranges::equal(parameters, std::array{Global, Constant, Local, Image, Sampler, Value}, {},
                                   &Parameter::kind));
        QVERIFY(parameters[0].isWritable && !parameters[1].isWritable && parameters[3].isWritable);
        QCOMPARE(parameters[3].imageKind, ImageKind::Image3d);
        QCOMPARE(parameters[5].element.size, 16U);
    }

    void hostCodeIsLeftOut()
    {
        const Listing listing =
            listingOfText(readSourceFile(ULPSCOPE_SOURCE_DIR "/tests/data/kernels/with_host_code.cu"));
        QVERIFY(listing.isDeviceCodeOnly);
        QVERIFY(listing.wholeText.find("cudaMalloc") == std::string::npos);
        QCOMPARE(listing.kernel.parameters[3].element.size, 20U);
        QCOMPARE(listing.translation.obstacle, "");
    }

    void whatOpenClLacksIsNamed_data()
    {
        QTest::addColumn<QString>("text");
        QTest::addColumn<QString>("obstacle");
        QTest::newRow("template") << "template <typename T> __global__ void k(T* x) { x[0] = 1; }" << "template";
        QTest::newRow("reference") << "__device__ void f(float& x) { x = 1; }\n__global__ void k(float* x) { f(x[0]); }"
                                   << "reference";
        QTest::newRow("shuffle") << "__global__ void k(float* x) { x[0] = __shfl_sync(~0u, x[1], 0); }"
                                 << "__shfl_sync";
        QTest::newRow("two memories") << "__global__ void k(float* x) { float a[1]; float* p = x; p = a; *p = 1; }"
                                      << "several kinds";
    }

    void whatOpenClLacksIsNamed()
    {
        QFETCH(QString, text);
        QFETCH(QString, obstacle);
        QVERIFY(QString::fromStdString(listingOfText(text.toStdString()).translation.obstacle).contains(obstacle));
    }

    void errorsHaveTheirLines()
    {
        QCOMPARE(firstErrorIn("kernel void k(global float* x) {\n\n x[0] = y;\n}").where.line, 3U);
        QCOMPARE(
            firstErrorIn(
                "#include <vector>\nint main() { std::vector<int> v; }\n__global__ void k(float* x) {\n x[0] = 1\n}")
                .where.line,
            4U);
        QCOMPARE(firstErrorIn("struct P {\n flaot a; };\n__global__ void k(P* p) {}").where.line, 2U);
        QCOMPARE(firstErrorIn("\n#include \"mine.h\"\n__global__ void k(float* x) {}").where.line, 2U);
    }

    void sourceThatWouldNeverEndIsRefused()
    {
        std::string text = "#define A0 x[0]++;\n";
        for (int i = 1; i <= 40; ++i) {
            text +=
                "#define A" + std::to_string(i) + " A" + std::to_string(i - 1) + " A" + std::to_string(i - 1) + "\n";
        }
        QVERIFY_THROWS_EXCEPTION(InputError, listingOfText(text + "kernel void k(global int* x) { A40 }"));
        QVERIFY_THROWS_EXCEPTION(InputError, listingOfText(std::string(maxSourceBytes + 1, ' ')));
    }

    void editsNest()
    {
        TextEditor editor("a + b * c;");
        editor.wrap({4, 9}, "outer(", ")");
        editor.replace({4, 9}, [](const TextEditor::Inner& inner) {
            return "times(" + inner({4, 5}) + ", " + inner({8, 9}) + ")";
        });
        editor.replace({8, 9}, "d");
        editor.wrap({0, 9}, "[", "]");
        editor.replace({0, 0}, "x = ");
        QCOMPARE(editor.result(), "x = [a + outer(times(b, d))];");
    }
};

REGISTER_TEST(ReadKernelTest)
#include "read_kernel_test.moc"
