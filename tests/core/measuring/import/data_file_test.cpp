#include "core/basics/base/error.h"
#include "core/basics/base/text.h"
#include "core/basics/number/scalar_text.h"
#include "core/measuring/import/data_file.h"
#include "tests/support/registry.h"
#include "tests/support/samples.h"

#include <QTemporaryDir>
#include <QTest>
#include <fmt/core.h>
#include <rapidcheck.h>

#include <fstream>

using namespace ulpscope;
using namespace ulpscope::testing;
using namespace std::string_literals;

namespace {

using enum ScalarType;
using Path = std::filesystem::path;

Path saved(const std::string& bytes)
{
    static const QTemporaryDir folder;
    const Path path = folder.filePath("inputs.csv").toStdString();
    std::ofstream(path, std::ios::binary) << bytes;
    return path;
}

Path fixture(const std::string& name)
{
    return Path(ULPSCOPE_SOURCE_DIR) / "tests/data/inputs" / name;
}

std::string contentsOf(const Path& path)
{
    std::ifstream file(path, std::ios::binary);
    return {std::istreambuf_iterator<char>(file), {}};
}

FileRows read(const Path& path, const std::string& names, ScalarType type = Float,
              DecimalMark mark = DecimalMark::Detect, HeaderRow header = HeaderRow::Detect)
{
    const FilePreview preview = previewFile(path, {mark, header});
    const auto matches = matchColumns(preview, words(names));
    std::vector<WantedColumn> wanted;
    for (std::size_t i = 0; i < matches.size(); ++i) {
        const auto numbered = findColumn(preview, words(names)[i]);
        wanted.push_back({numbered ? *numbered : matches[i].value(), type});
    }
    return readRows(path, wanted, {mark, header});
}

/// Column after column.
std::string shown(const Table& table, std::string (*textOf)(Scalar) = decimalText)
{
    std::vector<std::string> values;
    for (const Column& column : table) {
        for (std::size_t i = 0; i < column.size(); ++i) {
            values.push_back(textOf(column[i]));
        }
    }
    return join(values, " ");
}

Scalar readCell(const std::string& cell, ScalarType type, DecimalMark mark = DecimalMark::Detect)
{
    return read(saved("x;y\n" + cell + ";0\n"), "x", type, mark).values[0][0];
}

std::string utf16(std::u16string_view text, std::endian order)
{
    std::string bytes;
    for (const char16_t unit : text) {
        bytes += static_cast<char>(order == std::endian::big ? unit >> 8 : unit);
        bytes += static_cast<char>(order == std::endian::big ? unit : unit >> 8);
    }
    return bytes;
}

std::string utf32(std::u32string_view text)
{
    return {reinterpret_cast<const char*>(text.data()), sizeof(char32_t) * text.size()};
}

void addCase(const char* name, const std::string& given, const std::string& expected)
{
    QTest::newRow(name) << QByteArray::fromStdString(given) << QByteArray::fromStdString(expected);
}

void addCaseColumns()
{
    QTest::addColumn<QByteArray>("given");
    QTest::addColumn<QByteArray>("expected");
}

} // namespace

class DataFileTest : public QObject {
    Q_OBJECT

private slots:
    void readsTablesAsPeopleSaveThem_data()
    {
        addCaseColumns(); // The file, and the lines of its two rows.
        addCase("clean", "x,y\n1.5,-2\n1234.5,3\n", "2 3");
        addCase("tabs", "x\tnote\ty\n1.5\t\t-2\n1234.5\trun 1 of 2\t3", "2 3");
        addCase("semicolons", "x;y\r\n1,5;-2\r\n1.234,5;3\r\n", "2 3");
        addCase("quoted", "\"x\",\"y\"\r\"1.5\",\"-2\"\r\"1,234.5\",\"3\"\r", "2 3");
        addCase("quoted decimal commas", "x,y\n\"1,5\",-2\n\"1234,5\",3\n", "2 3");
        addCase("savetxt", "# by me\n# x y\n1.500e+00  -2.000e+00\n 1.2345e+03\t3.000e+00\n", "3 4");
        addCase("savetxt with commas", "# x,y\n1.5,-2\n# \"pause\n1234.5,3\n", "2 4");
        addCase("sep line", "\uFEFFsep=|\nx|y\n1.5|-2\n1234.5|3\n", "3 4");
        addCase("UTF-16", utf16(u"\uFEFFx\ty\r\n1,5\t\u22122\r\n1\u00A0234,5\t3\r\n", std::endian::little), "2 3");
        addCase("UTF-16BE", utf16(u"\uFEFFx,y\n1.5,-2\n1234.5,3\n", std::endian::big), "2 3");
        addCase("titles", "Results; run 2, final\n\nAuthor,Ann\nx,y\n1.5,-2\n1234.5,3\n", "5 6");
        addCase("settings", "Rate,100\nGain,2.5\nRuns,3\nx,y\n1.5,-2\n1234.5,3\n", "5 6");
        addCase("units", "x,y\n(m),[s]\n1.5,-2\n1234.5,3\n", "3 4");
        addCase("empty rows", ",,\nx,y,\n,,\n1.5,-2,\n \n1234.5,3,\n\n", "4 6");
        addCase("case and space", " Y\u00A0, X\n-2, 1.5f\n+3.0 ,1234.5\u00A0\n", "2 3");
        addCase("extra columns", ",x,Ma\xdf,y\n#1,1.5,\"a,\n\"\"b\"\"\",-2\n#2,1234.5,5\" \xe9,3\n", "2 4");
        addCase("UTF-32", utf32(U"\uFEFFx,y\n1.5,-2\n1234.5,3\n"), "2 3");
        addCase("units with digits", "x,y\n(1/s),[m2]\n1.5,-2\n1234.5,3\n", "3 4");
        addCase("dashes for units", "id,x,y\n,-,%\na,1.5,-2\nb,1234.5,3\n", "3 4");
        addCase("underlined", "     x  y\n------ --\n   1.5 -2\n1234.5  3\n", "3 4");
        addCase("Markdown table", "| x | y |\n|:--|--:|\n| 1.5 | -2 |\n| 1234.5 | 3 |\n", "3 4");
        addCase("R", "\"x\" \"y\"\n\"1\" 1.5 -2\n\"2\" 1234.5 3\n", "2 3");
        addCase("R, a subset", "\"x\",\"y\",\"z\"\n\"7\",1.5,-2,\"a\"\n\"3\",1234.5,3,\"b\"\n", "2 3");
        addCase("R, NA first", "\"w\"\t\"x\"\t\"y\"\n\"1\"\tNA\t1,5\t-2\n\"2\"\t4\t1234,5\t3\n", "2 3");
        addCase("R, an empty string", "\"x\" \"n\" \"y\"\n\"1\" 1.5 \"\" -2\n\"2\" 1234.5 \"a \"\" b\" 3\n", "2 3");
        addCase("R, no quotes", "x\ty\na\t1.5\t-2\nb\t1234.5\t3\n", "2 3");
        addCase("pandas, printed", "        x  y\n0     1.5 -2\n1  1234.5  3\n", "2 3");
        addCase("notes without a heading", "x,y\n1.5,-2,a\n1234.5,3,b\n", "2 3");
        addCase("Fortran", "x y\n1.5D+00 -2.0d0\n0.12345D+04 3.\n", "2 3");
        addCase("C suffixes", "x,y\n1.5L,-2.0f\n1234.5l,3L\n", "2 3");
        addCase("comment with commas", "# x, y\n1.5 -2\n1234.5 3\n", "2 3");
        addCase("comment with spaces", "# x y\n1.5,-2\n1234.5,3\n", "2 3");
        addCase("comment above tabs", "# x, y\n1.5\t-2\n1234.5\t3\n", "2 3");
        addCase("tight comment", "#x y\n1.5 -2\n1234.5 3\n", "2 3");
        addCase("tight comment above commas", "#x y\n1.5,-2\n1234.5,3\n", "2 3");
        addCase("MATLAB", "% run 2\n% x y\n1.5 -2\n% pause\n1234.5 3\n", "3 5");
        addCase("tight MATLAB", "%x,y\n1.5,-2\n1234.5,3\n", "2 3");
        addCase("per cent in a label", "id,x,y\n% done,1.5,-2\n% left,1234.5,3\n", "2 3");
        addCase("Ctrl-Z", "x,y\r\n1.5,-2\r\n1234.5,3\r\n\x1a", "2 3");
        addCase("Ctrl-Z on the last row", "x,y\r\n1.5,-2\r\n1234.5,\"3\"\x1a", "2 3");
        addCase("Markdown", "```csv\nx,y\n1.5,-2\n1234.5,3\n```\n", "3 4");
    }

    void readsTablesAsPeopleSaveThem()
    {
        QFETCH(QByteArray, given);
        QFETCH(QByteArray, expected);
        const FileRows rows = read(saved(given.toStdString()), "x y");
        QCOMPARE(shown(rows.values), "1.5 1234.5 -2 3");
        QCOMPARE(shown({rows.lines}), expected.toStdString());
    }

    void namesWhatIsWrong_data()
    {
        addCaseColumns();
        addCase("word", "y,x\n1,2\n3,four\n", "line 3, column 2 (x): 'four' is not a number");
        addCase("first value missing", "x\nn/a\n1\n", "line 2, column 1 (x): 'n/a'");
        addCase("first value a word", "id,x\na,oops\nb,1\n", "line 2, column 2 (x): 'oops'");
        addCase("first value, no header", "1.5.\n2\n", "line 1, column 1: '1.5.'");
        addCase("empty cell", "x,y\n1,2\n,3\n", "line 3, column 1 (x): the cell is empty");
        addCase("spreadsheet error", "x,y\n1,2\n#N/A,3\n", "line 3, column 1 (x): '#N/A'");
        addCase("ambiguous comma", "x;y\n1;2\n1,234;2\n", "line 3, column 1 (x): '1,234' is ambiguous");
        addCase("unused point", "driver;x\n3.1;1,234\n", "--decimal comma");
        addCase("both ambiguous marks", "x;y\n1.234;1\n1,234;2\n", "is ambiguous");
        addCase("brackets", "x,y\n(1.5),(2.5)\n2.5,3\n", "line 2, column 1 (x): '(1.5)' is not a number");
        addCase("square brackets", "x,y\n[1.5],[2.5]\n2.5,3\n", "line 2, column 1 (x): '[1.5]'");
        addCase("brackets, no header", "[1.5]\n2.5\n", "line 1, column 1: '[1.5]'");
        addCase("a unit and a value", "x,y\n(m),(-2 s)\n2.5,3\n", "line 2, column 1 (x): '(m)'");
        addCase("a unit named as an input", "x,y\nm,x\n2.5,3\n", "line 2, column 1 (x): 'm'");
        addCase("header repeated", "x,y\n1,n/a\nx,y\n3,4\n5,6\n", "line 3, column 1 (x): 'x'");
        addCase("pandas", "0,1\n1.5,2.5\n", "--header yes or --header no");
        addCase("pandas, a series", "0\n1.5\n2.0\n", "line 1 is ambiguous");
        addCase("pandas, a named index", "id,0,1\na,1.5,2.5\nb,3,4\n", "line 1 is ambiguous");
        addCase("a year as a heading", "x,2024\n1.5,2.5\n3,4\n", "--header yes");
        addCase("filtered rows", "x y\n7 1.5 2\n3 3.5 4\n", "line 1 is ambiguous: it could hold headings or a title");
        addCase("first value a dash", "x\n-\n1\n", "line 2, column 1 (x): '-'");
        addCase("quoted notes or row names", "\"id\",\"x\",\"y\"\n\"a\",1,2,\"note\"\n", "3 headings for 4 columns");
        addCase("a heading short", "x\tname\n1\t1.5\ta\n2\t2.5\tb\n", "2 headings for 3 columns");
        addCase("mixed marks", "x;y\n1,5;2\n2.5;3\n",
                "'2.5' is not a number with a decimal comma, as in '1,5' on line 2");
        addCase("unquoted comma", "x,y\n1,2\n1,234.5,3\n4,5\n", "line 3 has 3 cells");
        addCase("cell left out", "w x y\n1 2 3\n1 3\n", "line 3 has 2 cells");
        addCase("open quote", "x,y\n1,\"a\n2,b\n3,\"c\n", "line 2, column 2: a quote");
        addCase("total", "id,x\na,1\nb,2\nTotal,3\n", "line 4 seems to sum up");
        addCase("overflow", "x\n1e39\n", "line 2, column 1 (x): 1e39 does not fit the type float");
        addCase("short bits", "x\n0x3f80\n", "8 hex digits");
        addCase("same heading twice", "x,x\n1,2\n", "column 1 (x) or column 2 (x)");
        addCase("only headings", "x,y\n", "no rows");
        addCase("empty", "", "empty");
        addCase("endless line", std::string(3'000'000, '1'), "line 1 is longer");
        addCase("binary", "\0\0\x80\x3f\0\0\0\x40"s, "neither text nor");
        addCase("archive", contentsOf(fixture("archive.npz")), ".npz");
        addCase("objects", contentsOf(fixture("objects.npy")), "pickled");
        addCase("complex", contentsOf(fixture("complex.npy")), "complex");
        addCase("empty array", contentsOf(fixture("empty.npy")), "no rows");
        addCase("array overflow", contentsOf(fixture("doubles.npy")), "index 1: 1e+300 does not fit");
        const std::string array = contentsOf(fixture("version1.npy"));
        addCase("cut array", array.substr(0, array.size() - 1), "cut short");
        addCase("cut header", array.substr(0, 30), "cut short");
        addCase("two arrays", array + array, "several arrays");
    }

    void namesWhatIsWrong()
    {
        QFETCH(QByteArray, given);
        QFETCH(QByteArray, expected);
        const std::string refusal = refusalOf([&] { read(saved(given.toStdString()), "x"); });
        VERIFY_CONTAINS(refusal, "inputs.csv: ");
        VERIFY_CONTAINS(refusal, expected.toStdString());
    }

    void refusesWhatCannotBeRead()
    {
        VERIFY_CONTAINS(refusalOf([] { previewFile(fixture("absent.csv")); }), "absent.csv: it cannot be opened");
        VERIFY_CONTAINS(refusalOf([] { previewFile(fixture("")); }), "folder");
        VERIFY_CONTAINS(refusalOf([] { readRows(saved("1,2\n"), {{FileColumn(2), Float}}); }), "no column 3");
        VERIFY_CONTAINS(refusalOf([] { read(fixture("records.npy"), "label"); }), "column 1 (label) holds no numbers");

        std::string array = contentsOf(fixture("bool.npy"));
        array.replace(array.find("(2,), }"), 14, "(16777217,), }");
        const Path tooLong = saved(array);
        std::filesystem::resize_file(tooLong, 2 * maxFileRows);
        VERIFY_CONTAINS(refusalOf([&] { read(tooLong, "x"); }), "16,777,216 rows");
    }

    void stopsWhenAsked()
    {
        const std::stop_source source;
        source.request_stop();
        for (const Path& path : {saved("1\n"), fixture("bool.npy")}) {
            QVERIFY_THROWS_EXCEPTION(Cancelled, readRows(path, {{FileColumn(0), Float}}, {}, source.get_token()));
        }
    }

    void settlesTheDecimalMarkOnEvidence()
    {
        QCOMPARE(shown(read(saved("x;y\n1,234;0,5\n"), "x y").values), "1.234 0.5");
        QCOMPARE(shown(read(saved("x;y\n1.234;0,5\n"), "x y").values), "1234 0.5");
        QCOMPARE(shown(read(saved("x;y\n1.234;0,5\n"), "x").values), "1.234");
        QCOMPARE(shown(readRows(saved("x;y\n1.234;0,5\n"), {{FileColumn(0), Float}}, {}, {}, {FileColumn(1)}).values),
                 "1234");
        QCOMPARE(shown(read(saved("x\n2.125\n7.375\n"), "x").values), "2.125 7.375");
        QCOMPARE(shown(read(saved("x\ty\n1.234\t2\n0,5\t3\n"), "x").values), "1234 0.5");
        const Path shapes = saved("shape,x\n\"3,4\",1.234\n\"2,2\",3.125\n");
        QCOMPARE(shown(read(shapes, "x").values), "1.234 3.125");
        QCOMPARE(previewFile(shapes).description, "Commas, headings on line 1");
        QCOMPARE(shown(read(saved("x,y\n1.234,5\n"), "x").values), "1.234");
        QCOMPARE(shown(read(saved("x\n1,5\n2,25\n"), "x").values), "1.5 2.25");
        QCOMPARE(shown(read(saved("1,5\n2,25\n"), "x", Float, DecimalMark::Comma).values), "1.5 2.25");
        QCOMPARE(readCell("1,234", Double, DecimalMark::Point).value(), 1234);
        QCOMPARE(readCell("1,234", Double, DecimalMark::Comma).value(), 1.234);

        const std::string farAway = join(std::vector(20'000, "1,234\n"s), "");
        QCOMPARE(read(saved("x\n" + farAway + "0.5\n"), "x").values[0][0].value(), 1234);
    }

    void takesTheUsersWordOnTheHeader()
    {
        const Path path = saved("0,1\n1.5,2.5\n");
        QCOMPARE(shown(read(path, "#1 #2", Float, DecimalMark::Detect, HeaderRow::Present).values), "1.5 2.5");
        QCOMPARE(shown(read(path, "#1 #2", Float, DecimalMark::Detect, HeaderRow::Absent).values), "0 1.5 1 2.5");
        QCOMPARE(shown(read(saved("# x\n1\n2\n"), "x", Float, DecimalMark::Detect, HeaderRow::Present).values), "1 2");
        VERIFY_CONTAINS(refusalOf([] { read(saved("oops\n1\n"), "1", Float, DecimalMark::Detect, HeaderRow::Absent); }),
                        "line 1, column 1: 'oops'");
        const Path filtered = saved("x y\n7 1.5 2\n3 3.5 4\n");
        QCOMPARE(shown(read(filtered, "x", Float, DecimalMark::Detect, HeaderRow::Present).values), "1.5 3.5");
        QCOMPARE(shown(read(filtered, "1", Float, DecimalMark::Detect, HeaderRow::Absent).values), "7 3");
        const Path remarked = saved("# second run\n0,1\n1.5,2.5\n");
        QCOMPARE(shown(read(remarked, "#1", Float, DecimalMark::Detect, HeaderRow::Present).values), "1.5");
        QCOMPARE(shown(read(saved("0\n0.5\n1\n"), "x").values), "0 0.5 1");
        QCOMPARE(shown(read(saved("x,y\n0,1\n2,3\n"), "x y").values), "0 2 1 3");
    }

    void countsColumnsAfterRowNames()
    {
        const Path path = saved("\"x\" \"y\"\n\"1\" 1.5 0.25\n");
        QCOMPARE(shown(read(path, "1 2").values), "1.5 0.25");
        QCOMPARE(join(previewFile(path).rows.at(0), " "), "1.5 0.25");
        QCOMPARE(shown(read(saved("\"value\"\n\"1\" 1.5\n\"2\" 4\n"), "x").values), "1.5 4");
    }

    void readsMicrosoftsInfinitiesAndNans()
    {
        QCOMPARE(shown(read(saved("x\n1.#INF\n-1.#INF00\n1.#INF00e+000\n-1.#IND\n1.#QNAN0\n1,#SNAN\n"), "x").values),
                 "inf -inf inf nan nan nan");
        for (const char* cell : {"1.#", "1.#IN", "2.#INF", "1.5D", "1.5fl"}) {
            VERIFY_CONTAINS(refusalOf([&] { readCell(cell, Float); }), "is not a number");
        }
    }

    void opensAFileWhoseNameIsNotUtf8()
    {
        const Path path = saved("").replace_filename("ma\xdf.csv");
        std::ofstream(path) << "x\n1.5\n";
        QCOMPARE(shown(read(path, "x").values), "1.5");
        std::filesystem::remove(path);
    }

    void previewsAndMatchesColumns()
    {
        const FilePreview preview = previewFile(saved("My data\n\nx;X;Mean;1\n1,5;2;3;4\n"));
        QCOMPARE(preview.description, "Semicolons, decimal commas, headings on line 3");
        QCOMPARE(join(preview.rows.at(0), " "), "1,5 2 3 4");
        QCOMPARE(preview.lines.at(0), 4U);
        QCOMPARE(findColumn(preview, "X"), FileColumn(1));
        QCOMPARE(findColumn(preview, " mean "), FileColumn(2));
        QCOMPARE(findColumn(preview, "1"), FileColumn(3));
        QCOMPARE(findColumn(preview, "#1"), FileColumn(0));
        QVERIFY(!findColumn(preview, "5") && !findColumn(preview, "all"));

        using Matches = std::vector<std::optional<FileColumn>>;
        QCOMPARE(matchColumns(previewFile(saved("x,y\n1,2\n")), {"X", "x"}), Matches({std::nullopt, FileColumn(0)}));
        QCOMPARE(matchColumns(previewFile(saved(",value,\n,1,\n")), {"x"}), Matches{FileColumn(1)});
        QCOMPARE(matchColumns(previewFile(saved("1,5\n2,25\n")), {"x"}), Matches(1));
        QCOMPARE(matchColumns(previewFile(saved("value\noops\n1\n")), {"x"}), Matches(1));
        QCOMPARE(shown(read(saved(",0,1\n0,1.5,2\n1,3,4\n"), "#2").values), "1.5 3");
    }

    void roundsOnce()
    {
        // Each lies a hair from a tie, on which its nearest double would land.
        QCOMPARE(bitsText(readCell("1.00000005960464477539062500001", Float)), "0x3f800001");
        QCOMPARE(bitsText(readCell("1.00048828125000000000001", Half)), "0x3c01");
        QCOMPARE(bitsText(readCell("65519.9999999999999999", Half)), "0x7bff");
        QCOMPARE(bitsText(readCell("2.98023223876953125000001e-8", Half)), "0x0001");
        QCOMPARE(bitsText(readCell("0x1.00000100000000000001p0f", Float)), "0x3f800001");
        QCOMPARE(shown(read(fixture("longs.npy"), "x").values, bitsText), "0xdf000000 0x5e800001");

        QCOMPARE(bitsText(readCell("1.00048828125", Half)), "0x3c00");
        QCOMPARE(bitsText(readCell("-1e-60", Float)), "0x80000000");
        QCOMPARE(bitsText(readCell("-Infinity", Half)), "0xfc00");
        QVERIFY(readCell("NaN", Double).isNan());
        VERIFY_CONTAINS(refusalOf([] { readCell("65520", Half); }), "does not fit");
    }

    void takesOnlyWholeNumbersForIntegers()
    {
        QCOMPARE(readCell("3.0", Int).value(), 3);
        QCOMPARE(readCell("-1.280000000000000000e+02", Char).value(), -128);
        QCOMPARE(readCell("9007199254740993.0", Long).value(), 9007199254740993.0L);
        QCOMPARE(bitsText(readCell("18,446,744,073,709,551,615", ULong)), "0xffffffffffffffff");
        for (const char* cell : {"3.5", "3.0000000000000000000000001", "1e-400", "-1", "256", "nan", "inf"}) {
            VERIFY_CONTAINS(refusalOf([&] { readCell(cell, UChar); }), "does not fit the type uchar");
        }
    }

    void roundsDecimalsAsMpfrDoes()
    {
        QVERIFY(rc::check([] {
            const ScalarType type = *rc::gen::element(Half, Float, Double);
            const Scalar low(type, Bits(*rc::gen::resize(100, rc::gen::arbitrary<std::uint64_t>())));
            RC_PRE(low.isFinite() && low.neighbour(1).isFinite());
            const Wide tie = (low.value() + low.neighbour(1).value()) / 2;
            const std::string text = fmt::format("{:.{}e}", tie, *rc::gen::resize(100, rc::gen::inRange(3, 40)));
            RC_ASSERT(readCell(text, type) == Scalar::rounded(type, *parseReal(text)));
        }));
    }

    void anyValuesReadBackFromAnyDialect()
    {
        QVERIFY(rc::check([] {
            const ScalarType type = *rc::gen::element(Half, Float, Double, Char, UShort, Int, Long, ULong);
            const std::string delimiter = *rc::gen::element(","s, ";"s, "\t"s, " "s);
            const std::string lineEnd = *rc::gen::element("\n"s, "\r\n"s, "\r"s, "\n\n"s);
            const DecimalMark mark = *rc::gen::element(DecimalMark::Point, DecimalMark::Comma);
            const auto textOf = std::array{&decimalText, &hexFloatText, &bitsText}[*rc::gen::element(0U, 1U, 2U)];
            const char* quote = delimiter == "," && mark == DecimalMark::Comma ? "\"" : "";
            std::string text = *rc::gen::element(""s, "A title"s, "# Notes, 2"s) + lineEnd + "x" + delimiter + "y";
            Table expected{Column(type), Column(type)};
            for (int cell = 0, cells = 2 * *rc::gen::inRange(1, 30); cell < cells; ++cell) {
                const Scalar value(type, Bits(*rc::gen::resize(100, rc::gen::arbitrary<std::uint64_t>())));
                expected[cell % 2].append(value.canonical());
                std::string spelling = textOf(value.canonical());
                if (mark == DecimalMark::Comma && textOf == &decimalText) {
                    std::ranges::replace(spelling, '.', ',');
                }
                text += (cell % 2 == 0 ? lineEnd : delimiter) + quote + spelling + quote;
            }
            RC_ASSERT(shown(read(saved(text), "x y", type, mark).values, bitsText) == shown(expected, bitsText));
        }));
    }

    void readsAcrossBlocksOfTheFile()
    {
        // Rows of an odd length put a block's end within a character, and between a return and its line feed.
        constexpr std::size_t count = 70'000;
        const FileRows rows = read(saved("x\r\n" + join(std::vector(count, "\u22122.25\r\n"s), "")), "x");
        QCOMPARE(rows.lines.size(), count);
        QCOMPARE(rows.lines[count - 1].value(), count + 1);
        QCOMPARE(rows.values[0][count - 1].value(), -2.25);
    }

    void readsArrays()
    {
        for (const char* name : {"version1.npy", "version2.npy", "version3.npy"}) {
            QCOMPARE(shown(read(fixture(name), "x").values), "1.5 -2 0.1");
        }
        QCOMPARE(shown(read(fixture("scalar.npy"), "x").values), "2.5");
        QCOMPARE(shown(read(fixture("half-big-endian.npy"), "x").values), "1.5 -2 65504");
        QCOMPARE(shown(read(fixture("bool.npy"), "x", Int).values), "1 0");
        QCOMPARE(shown(read(fixture("payloads.npy"), "x").values, bitsText), "0x7f800001 0xffc12345 0x80000000");
        QCOMPARE(shown(read(fixture("records.npy"), "x µ v[1] in.y").values), "1.5 6.5 -1 -5 3 8 4 9");
    }

    void readsEitherOrderOfElementsAlike()
    {
        for (const char* name : {"matrix.npy", "matrix-fortran.npy"}) {
            const FileRows rows = read(fixture(name), "2 1");
            QCOMPARE(shown(rows.values), "1 3 5 0 2 4");
            QCOMPARE(shown({rows.lines}), "0 1 2");
            QVERIFY(rows.isArray);
            QCOMPARE(shown(read(fixture(name), "x").values), "0 1 2 3 4 5");
            QCOMPARE(join(previewFile(fixture(name)).rows.at(1), " "), "2 3");
        }
        QCOMPARE(shown(read(fixture("cube-fortran.npy"), "x").values), "0 1 2 3 4 5 6 7 8 9 10 11");
        QCOMPARE(previewFile(fixture("cube-fortran.npy")).rows.at(7).at(0), "7");
    }
};

REGISTER_TEST(DataFileTest)
#include "data_file_test.moc"
