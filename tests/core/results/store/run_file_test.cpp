#include "core/measuring/judging/inspector.h"
#include "core/results/report/json_output.h"
#include "core/results/store/open_run.h"
#include "core/results/store/run_file.h"
#include "core/results/summary/wording.h"
#include "tests/support/drivers.h"
#include "tests/support/registry.h"
#include "tests/support/samples.h"

#include <QTemporaryDir>
#include <QTest>
#include <SQLiteCpp/SQLiteCpp.h>
#include <fmt/core.h>
#include <fstream>
#include <rapidcheck.h>

using namespace ulpscope;
using namespace ulpscope::testing;

namespace {

namespace fs = std::filesystem;

Run smallRun()
{
    return measure(
        planFor({.entries = suiteNamed("quick").entries, .devices = {hostDevice()}, .inputs = {.samples = 3000}}));
}

auto membersOf(const std::optional<Witness>& witness)
{
    const Witness own = witness.value_or(Witness());
    return std::tuple(witness.has_value(), own.inputs, own.results, own.output, own.lanes, own.lane, own.line);
}

auto membersOf(const Figures& own)
{
    return std::tuple(own.coverage, own.count, own.excluded, own.fingerprint, own.maxUlp, own.scale, own.scaledError,
                      own.ieeeScaledError, own.grade, own.ieeeIsNonFiniteToo, own.nonFinite, own.outsideDomain,
                      own.verdict, own.timePerValue, membersOf(own.worst), membersOf(own.worstScaled),
                      membersOf(own.nonFiniteWitness), membersOf(own.proof));
}

auto membersOf(const Probe& own)
{
    return std::tuple(own.name, own.suite, own.group, own.formula.text, own.formula.type, own.inputs, own.request);
}

auto membersOf(const Device& own)
{
    return std::tuple(own.id, own.label, own.name, own.platform, own.driverVersion, own.apiVersion, own.languageVersion,
                      own.api, own.kind, own.note, own.claims.isBoundByOpenCl, own.claims.types.size(),
                      own.behaviour.size());
}

auto membersOf(const Run& own)
{
    const Plan& plan = own.plan;
    return std::tuple(own.started, own.programVersion, own.cells.size(), plan.probes.size(), plan.widths,
                      plan.optionSets, plan.effort, plan.screen, plan.searchTime, plan.timeout, plan.observesBehaviour,
                      plan.expectsDriver, membersOf(plan.devices.at(0)));
}

void overwrite(const fs::path& file, std::streamoff offset, const std::string& bytes)
{
    std::fstream(file, std::ios::in | std::ios::out | std::ios::binary).seekp(offset) << bytes;
}

} // namespace

class RunFileTest : public QObject {
    Q_OBJECT

private slots:
    void init()
    {
        m_folder.emplace();
        m_file = m_folder->filePath("run ü.ulprun").toStdString();
    }

    void anyColumnSurvivesPacking()
    {
        QVERIFY(rc::check([](const std::vector<std::uint64_t>& patterns) {
            Column column(*rc::gen::element(ScalarType::Half, ScalarType::Float, ScalarType::Double, ScalarType::Int,
                                            ScalarType::ULong));
            for (const std::uint64_t bits : patterns) {
                column.append({column.type(), Bits(bits)});
            }
            RC_ASSERT(PackedColumn(column).unpack() == column);
        }));
    }

    void aSavedRunOpensWhole()
    {
        // No choice is left at its default, which a member that is not saved would come back as.
        Plan plan = planFor({.entries = suiteNamed("quick").entries,
                             .devices = {hostDevice()},
                             .types = {ScalarType::Double},
                             .widths = {Width(1), Width(2)},
                             .optionSets = {OptionSet::parse("mad")},
                             .inputs = {{"-3:900"}, 3000, Spacing::Even}});
        plan.screen = Screen::Host;
        plan.searchTime = Seconds(3);
        plan.timeout = Seconds(70);
        plan.expectsDriver = true;
        const Run run = measure(plan);
        saveRun(run, m_file);
        const Run opened = loadRun(m_file);
        QVERIFY(membersOf(opened) == membersOf(run));
        QCOMPARE(run.cells.size(), 16U);
        for (const auto& [key, cell] : run.cells) {
            const Cell& own = *opened.cells.at(key);
            QVERIFY(membersOf(opened.plan[key.probe]) == membersOf(plan[key.probe]));
            QVERIFY(std::tie(own.status, own.message, own.rules) == std::tie(cell->status, cell->message, cell->rules));
            // The C library has no vectors.
            QCOMPARE(own.figures.has_value(), key.width == Width(1));
            QVERIFY(!own.figures || membersOf(*own.figures) == membersOf(cell->figures.value()));
            QVERIFY(own.results.unpack().values == cell->results.unpack().values);
        }
    }

    void eachCellIsOnDiskOnceRecorded()
    {
        const Run run = smallRun();
        RunRecorder recorder(Run::of(run.plan), m_file);
        std::size_t recorded = 0;
        for (const auto& [key, cell] : run.cells) {
            recorder.record(*cell);
            QCOMPARE(loadRun(m_file).cells.size(), ++recorded);
        }
    }

    /// Run files hold a recipe for their inputs, so this fails if a recipe ever changes.
    void filesOfEveryFormatStillGiveTheirFigures()
    {
        for (const char* name : {"tests/data/format-1.ulprun", "tests/data/format-1-ranges.ulprun",
                                 "tests/data/format-2.ulprun", "tests/data/format-2-rows.ulprun",
                                 "tests/data/format-3.ulprun", "resources/examples/conversions-and-images.ulprun",
                                 "resources/examples/cpu-vs-gpu.ulprun", "resources/examples/every-float.ulprun"}) {
            const Run run = openRun(fs::path(ULPSCOPE_SOURCE_DIR) / name);
            Inspector inspector;
            std::size_t checked = 0;
            for (const auto& [key, cell] : run.cells) {
                if (cell->figures && key.options.flags().empty() && checked++ < 24) {
                    const auto assessment = inspector.assess(run.plan, *cell);
                    QCOMPARE(assessment->certified(assessment->worst(Metric::Ulp).value()).in(Metric::Ulp),
                             cell->figures->maxUlp->value);
                    QCOMPARE(assessment->tally().someViolate, cell->figures->verdict == Verdict::Violates);
                }
            }
            QVERIFY2(checked > 1, name);
        }
    }

    void anImageProbeAndItsPlainFormulaAreInspectedOnTheirOwnInputs()
    {
        const Plan plan =
            planFor({.entries = {entryNamed(suiteNamed("images"), "float-image"), {.name = "x", .formula = "x"}},
                     .devices = {hostDevice()},
                     .inputs = {.samples = 3000, .spacing = Spacing::Edges}});
        Inspector inspector;
        for (const CellKey& key : plan.cells()) {
            const Table inputs = generateInputs(plan[key.probe].inputs, plan[key.probe].formula, key.width);
            const Cell cell{.key = key, .status = Status::Ok, .figures = Figures(), .results = {pack(inputs)}};
            QVERIFY(inspector.assess(plan, cell)->reference().inputs() == inputs);
        }
    }

    void savingDestroysNoOtherFile()
    {
        std::ofstream(m_file) << "my thesis";
        VERIFY_CONTAINS(refusalOf([&] { RunRecorder(smallRun(), m_file); }), "left alone");
        QCOMPARE(fs::file_size(m_file), 9U);

        saveRun(smallRun(), m_file);
        RunRecorder(Run::of(smallRun().plan), m_file).record(*smallRun().cells.begin()->second);
        QCOMPARE(loadRun(m_file.string() + "~").cells.size(), 8U);
        VERIFY_CONTAINS(refusalOf([&] { saveRun(smallRun(), m_file / "below"); }), "Cannot save");

        std::ofstream(m_file.string() + "~") << "my notes";
        VERIFY_CONTAINS(refusalOf([&] { RunRecorder(smallRun(), m_file); }), "~ exists");
        QCOMPARE(fs::file_size(m_file.string() + "~"), 8U);
    }

    void savingLosesNoEarlierRun()
    {
        const Run run = smallRun();
        const Cell& cell = *run.cells.begin()->second;
        const auto cellsIn = [&](const char* suffix) { return loadRun(m_file.string() + suffix).cells.size(); };
        saveRun(run, m_file);
        RunRecorder(Run::of(run.plan), m_file).record(cell);
        RunRecorder(Run::of(run.plan), m_file).record(Cell{cell.key, Status::BuildFailed});
        QCOMPARE(loadRun(m_file).find(cell.key)->status, Status::Ok);
        QCOMPARE(cellsIn("~"), 8U);

        RunRecorder recorder(Run::of(run.plan), m_file);
        recorder.record(Cell{run.cells.rbegin()->first, Status::BuildFailed});
        recorder.record(cell);
        QCOMPARE(cellsIn(""), 2U);
        QCOMPARE(cellsIn("~"), 1U);
        QCOMPARE(cellsIn(".~1~"), 8U);
    }

    void anotherProgramsDatabaseIsNotTouched()
    {
        const fs::path source = m_folder->filePath("source.db").toStdString();
        SQLite::Database database(source.string(), SQLite::OPEN_READWRITE | SQLite::OPEN_CREATE);
        database.exec("PRAGMA journal_mode = WAL; CREATE TABLE notes (text); INSERT INTO notes VALUES ('mine')");
        const fs::path log = m_file.string() + "-wal";
        fs::copy_file(source, m_file);
        fs::copy_file(source.string() + "-wal", log);
        const auto sizes = std::pair(fs::file_size(m_file), fs::file_size(log));

        QVERIFY(!refusalOf([&] { RunRecorder(Run(), m_file); }).empty());
        QVERIFY(!refusalOf([&] { loadRun(m_file); }).empty());
        QVERIFY(!refusalOf([&] { addAnswers(m_file, Run()); }).empty());
        QVERIFY(std::pair(fs::file_size(m_file), fs::file_size(log)) == sizes);
    }

    void aRunThatIsBeingMeasuredTakesAnswersButNoSecondRun()
    {
        const Run run = smallRun();
        RunRecorder recorder(Run::of(run.plan), m_file);
        addAnswers(m_file, {.answers = {std::make_shared<const Explanation>(explained("x + 1", "x=1", hostDevice()))}});
        VERIFY_CONTAINS(refusalOf([&] { RunRecorder(run, m_file); }), "being measured");
        recorder.record(hostDevice());
        recorder.record(*run.cells.begin()->second);
        const Run saved = loadRun(m_file);
        QCOMPARE(saved.answers.size(), 1U);
        QCOMPARE(saved.cells.size(), 1U);
    }

    void oldAccusationsAreWithdrawnOnOpening()
    {
        const fs::path file = fs::path(ULPSCOPE_SOURCE_DIR) / "tests/data/format-2-accusing.ulprun";
        const Run stored = loadRun(file);
        const Run opened = openRun(file);
        const auto figuresOf = [](const Run& run, const std::string& probe) {
            return *std::ranges::find(run.cells, probe, [&](const auto& entry) {
                        return run.plan[entry.first.probe].name;
                    })->second->figures;
        };
        QCOMPARE(figuresOf(stored, "convert_int_sat(x)").verdict, Verdict::Violates);
        QCOMPARE(figuresOf(opened, "convert_int_sat(x)").verdict, Verdict::Conforms);
        QVERIFY(!figuresOf(stored, "exp(x)/(1+exp(x))").grade);
        QVERIFY(figuresOf(opened, "exp(x)/(1+exp(x))").grade == Grade::Broken);
    }

    void oldSentencesAreKeptAsText()
    {
        const fs::path file = fs::path(ULPSCOPE_SOURCE_DIR) / "tests/data/format-1.ulprun";
        SQLite::Database database(file.string());
        const Run opened = openRun(file);
        saveRun(opened, m_file);
        for (const Run& run : {opened, openRun(m_file)}) {
            std::size_t kept = 0;
            for (const auto& [key, cell] : run.cells) {
                if (!cell->figures || !std::holds_alternative<StoredSentence>(cell->figures->reason)) {
                    continue;
                }
                SQLite::Statement row(database, "SELECT json ->> '$.figures.reason', json ->> "
                                                "'$.figures.excluded.undefined' FROM cells WHERE key = ?");
                row.bind(1, fmt::format("{} {} {} {}", key.probe.value, key.width.value, key.device.value,
                                        key.options.text()));
                QVERIFY(row.executeStep());
                QCOMPARE(reasonText(run.plan, *cell), row.getColumn(0).getString());
                QCOMPARE(cell->figures->excluded.undefined, static_cast<std::uint64_t>(row.getColumn(1).getInt64()));
                ++kept;
            }
            QVERIFY(kept > 0);
            QCOMPARE(run.plan.devices.at(0).behaviour.at(0).words().measured,
                     database.execAndGet("SELECT json ->> '$.plan.devices[0].behaviour[0].measured' FROM header")
                         .getString());
        }
    }

    void reasonsAndObservationsAreStoredAsRecords()
    {
        const Environment planted = plant("exp(v", "1.001f * exp(v");
        Plan plan = planFor({.entries = {{.name = "limit", .formula = "exp(x)"},
                                         {.name = "step", .formula = "exp(x) + 1"},
                                         {.name = "within", .formula = "sqrt(x)"},
                                         {.name = "waived", .formula = "x * x * x"},
                                         {.name = "none", .formula = "native_sin(x)"}},
                             .devices = {faultyDevice()},
                             .inputs = {{"1:2"}, 100}});
        plan.observesBehaviour = true;
        const Run run = measure(plan);
        saveRun(run, m_file);
        const Run opened = loadRun(m_file);
        std::set<std::size_t> alternatives;
        for (const auto& [key, cell] : run.cells) {
            QVERIFY(opened.find(key)->figures->reason == cell->figures->reason);
            alternatives.insert(cell->figures->reason.index());
        }
        QCOMPARE(alternatives.size(), plan.probes.size());
        QVERIFY(!opened.plan.devices.at(0).behaviour.at(0).storedWords);
        QCOMPARE(runJson(opened), runJson(run));
    }

    void aFileOfTheFirstFormatCanBeAddedTo()
    {
        fs::copy_file(fs::path(ULPSCOPE_SOURCE_DIR) / "tests/data/format-1.ulprun", m_file);
        const Run before = loadRun(m_file);
        const CellKey key = before.cells.begin()->first;
        RunRecorder recorder = RunRecorder::continuing(m_file);
        recorder.record({key, Status::Crashed, "Again."});
        recorder.record(before.plan.devices.front());
        const Run after = loadRun(m_file);
        QCOMPARE(after.find(key)->message, "Again.");
        QCOMPARE(after.cells.size(), before.cells.size());
        QCOMPARE(after.cells.rbegin()->second->results, before.cells.rbegin()->second->results);
    }

    void refusesOtherFilesWithTheCause()
    {
        const auto refusal = [&] { return refusalOf([&] { loadRun(m_file); }); };
        VERIFY_CONTAINS(refusal(), "No such file");
        std::ofstream(m_file) << "x,y\n1,2\n";
        VERIFY_CONTAINS(refusal(), "not a ulpscope run");

        constexpr std::streamoff lowByteOfUserVersion = 63;
        saveRun(smallRun(), m_file);
        overwrite(m_file, lowByteOfUserVersion, "\x07");
        VERIFY_CONTAINS(refusal(), "in format 7, and this version reads up to format 3");

        saveRun(smallRun(), m_file);
        fs::resize_file(m_file, fs::file_size(m_file) / 2);
        VERIFY_CONTAINS(refusal(), "damaged");
    }

    void damageIsRefusedOrHarmless()
    {
        const Run run = smallRun();
        const std::string sound = runJson(run);
        QVERIFY(rc::check([&] {
            saveRun(run, m_file);
            overwrite(m_file,
                      *rc::gen::resize(
                          100, rc::gen::inRange<std::streamoff>(0, static_cast<std::streamoff>(fs::file_size(m_file)))),
                      "\x5a\xa5");
            std::string opened = sound;
            refusalOf([&] { opened = runJson(loadRun(m_file)); });
            RC_ASSERT(opened == sound);
        }));
    }

private:
    std::optional<QTemporaryDir> m_folder;
    fs::path m_file;
};

REGISTER_TEST(RunFileTest)
#include "run_file_test.moc"
