#include "core/run/run_file.h"

#include "core/platform/files.h"
#include "core/run/stored_form.h"

#include <SQLiteCpp/SQLiteCpp.h>
#include <fmt/core.h>
#include <sqlite3.h>

namespace ulpscope {
namespace {

namespace fs = std::filesystem;

constexpr int applicationId = 0x554c5053; // "ULPS"
constexpr int busyMilliseconds = 5000;

constexpr const char* schema = R"(
    CREATE TABLE header (id INTEGER PRIMARY KEY, json TEXT NOT NULL, hash TEXT NOT NULL);
    CREATE TABLE cells (key TEXT PRIMARY KEY, json TEXT NOT NULL, hash TEXT NOT NULL);
    CREATE TABLE columns (hash TEXT PRIMARY KEY, type TEXT NOT NULL, size INTEGER NOT NULL, bytes BLOB NOT NULL, bytes_hash TEXT NOT NULL);
)";

/// Opened for writing where it can be, so that SQLite can roll back a transaction that a crash cut short.
SQLite::Database openExisting(const fs::path& path)
{
    return {fs::absolute(path).string(), SQLite::OPEN_READWRITE, busyMilliseconds};
}

int pragmaValue(SQLite::Database& database, const std::string& name)
{
    return database.execAndGet("PRAGMA " + name).getInt();
}

void writeColumns(SQLite::Database& database, const std::vector<PackedColumn>& columns)
{
    for (const PackedColumn& column : columns) {
        SQLite::Statement insert(database, "INSERT OR IGNORE INTO columns VALUES (?, ?, ?, ?, ?)");
        insert.bind(1, column.hash().value);
        insert.bind(2, std::string(nameOf(column.type())));
        insert.bind(3, static_cast<std::int64_t>(column.size()));
        insert.bindNoCopy(4, column.bytes().data(), static_cast<int>(column.bytes().size()));
        insert.bind(5, hashOfText(column.bytes()).value);
        insert.exec();
    }
}

void writeHeader(SQLite::Database& database, const Run& run)
{
    std::vector<PackedColumn> columns;
    const std::string text = stored::headerText(run, columns);
    writeColumns(database, columns);
    SQLite::Statement insert(database, "INSERT OR REPLACE INTO header VALUES (1, ?, ?)");
    insert.bind(1, text);
    insert.bind(2, hashOfText(text).value);
    insert.exec();
}

void writeCell(SQLite::Database& database, const Cell& cell)
{
    writeColumns(database, stored::columnsOf(cell));
    const CellKey& key = cell.key;
    const std::string text = stored::cellText(cell);
    SQLite::Statement insert(database, "INSERT OR REPLACE INTO cells VALUES (?, ?, ?)");
    insert.bind(1, fmt::format("{} {} {} {}", key.probe.value, key.width.value, key.device.value, key.options.text()));
    insert.bind(2, text);
    insert.bind(3, hashOfText(text).value);
    insert.exec();
}

/// The first column of the current row, if it matches the hash in the second.
std::string checkedText(SQLite::Statement& row)
{
    std::string text = row.getColumn(0).getString();
    if (hashOfText(text).value != row.getColumn(1).getString()) {
        throw std::runtime_error("a record does not match its checksum");
    }
    return text;
}

Run readRun(SQLite::Database& database)
{
    const SQLite::Transaction oneState(database);
    if (const std::string state = database.execAndGet("PRAGMA quick_check(1)").getString(); state != "ok") {
        throw std::runtime_error("its tables are inconsistent");
    }
    stored::Columns columns;
    for (SQLite::Statement row(database, "SELECT bytes, bytes_hash, hash, type, size FROM columns");
         row.executeStep();) {
        const ContentHash hash(row.getColumn(2).getString());
        const auto type = fromName<ScalarType>(row.getColumn(3).getString());
        const auto size = static_cast<std::size_t>(row.getColumn(4).getInt64());
        if (!type || size > 2 * maxSampleCount) {
            throw std::runtime_error("a column has an impossible type or size");
        }
        columns.try_emplace(hash, *type, size, hash, checkedText(row));
    }
    SQLite::Statement header(database, "SELECT json, hash FROM header");
    if (!header.executeStep()) {
        throw std::runtime_error("its header is missing");
    }
    Run run = stored::readHeader(checkedText(header), columns);
    for (SQLite::Statement row(database, "SELECT json, hash FROM cells"); row.executeStep();) {
        run.put(stored::readCell(checkedText(row), run.plan, columns));
    }
    return run;
}

template <typename Write>
void writing(const fs::path& path, Write write)
{
    platform::reportOversizedWrites();
    try {
        write();
    } catch (const fs::filesystem_error& error) {
        throw InputError(fmt::format("Cannot save {}: {}.", path.string(), error.code().message()));
    } catch (const SQLite::Exception& error) {
        const bool cannotCreate = error.getErrorCode() == SQLITE_CANTOPEN;
        throw InputError(fmt::format("Cannot save {}: {}.", path.string(),
                                     cannotCreate ? "its folder is missing or read-only" : error.what()));
    }
}

bool holdsSomething(const fs::path& path)
{
    return fs::exists(path) && !(fs::is_regular_file(path) && fs::is_empty(path));
}

fs::path backupOf(const fs::path& path)
{
    return path.string() + "~";
}

/// Builds the file under another name. Its last step, a rename, cannot leave half a file.
void replaceWith(const Run& run, const fs::path& path, bool keepOld)
{
    const fs::path draft = fmt::format("{}.{}.part", fs::absolute(path).string(), platform::processId());
    try {
        fs::remove(draft);
        SQLite::Database database(draft.string(), SQLite::OPEN_READWRITE | SQLite::OPEN_CREATE);
        SQLite::Transaction transaction(database);
        database.exec(fmt::format("PRAGMA application_id = {}; PRAGMA user_version = {}; {}", applicationId,
                                  runFormatVersion, schema));
        writeHeader(database, run);
        for (const auto& [key, cell] : run.cells) {
            writeCell(database, *cell);
        }
        transaction.commit();
        if (keepOld) {
            fs::rename(path, backupOf(path));
        }
        fs::remove(path.string() + "-journal");
        fs::rename(draft, path);
        platform::syncFolder(draft.parent_path());
    } catch (const std::exception&) {
        std::error_code ignored;
        fs::remove(draft, ignored);
        throw;
    }
}

} // namespace

bool isRunFile(const fs::path& path)
{
    try {
        std::error_code ignored;
        if (!fs::is_regular_file(path, ignored)) {
            return false;
        }
        SQLite::Database database = openExisting(path);
        return pragmaValue(database, "application_id") == applicationId;
    } catch (const SQLite::Exception&) {
        return false;
    }
}

Run loadRun(const fs::path& path)
{
    const std::string name = path.string();
    std::error_code problem;
    if (!fs::is_regular_file(path, problem)) {
        throw InputError(fmt::format("Cannot open {}: {}.", name, problem ? problem.message() : "it is not a file"));
    }
    const std::string foreign = name + " is not a ulpscope run.";
    try {
        SQLite::Database database = openExisting(path);
        if (pragmaValue(database, "application_id") != applicationId) {
            throw InputError(foreign);
        }
        if (const int version = pragmaValue(database, "user_version"); version > runFormatVersion) {
            throw InputError(
                fmt::format("{} needs a newer ulpscope: it is in format {}, and this version reads up to format {}.",
                            name, version, runFormatVersion));
        }
        return readRun(database);
    } catch (const InputError&) {
        throw;
    } catch (const SQLite::Exception& error) {
        const int code = error.getErrorCode();
        throw InputError(code == SQLITE_NOTADB ? foreign
                         : code == SQLITE_CANTOPEN || code == SQLITE_BUSY
                             ? fmt::format("Cannot open {}: {}.", name, error.what())
                             : fmt::format("{} is damaged: {}.", name, error.what()));
    } catch (const std::out_of_range&) {
        throw InputError(name + " is damaged: results that it refers to are missing.");
    } catch (const std::exception& error) {
        throw InputError(fmt::format("{} is damaged: {}.", name, error.what()));
    }
}

void saveRun(const Run& run, const fs::path& path)
{
    writing(path, [&] { replaceWith(run, path, false); });
}

RunRecorder::RunRecorder(const Run& run, fs::path path) : m_path(std::move(path))
{
    writing(m_path, [&] {
        const bool isTaken = holdsSomething(m_path);
        for (const fs::path& inTheWay : {m_path, backupOf(m_path)}) {
            if (isTaken && holdsSomething(inTheWay) && !isRunFile(inTheWay)) {
                throw InputError(
                    fmt::format("{} exists and is not a ulpscope run, so it is left alone. Choose another name.",
                                inTheWay.string()));
            }
        }
        replaceWith(run, m_path, isTaken);
        open();
    });
}

RunRecorder::RunRecorder(fs::path path) : m_path(std::move(path)) {}

RunRecorder RunRecorder::continuing(fs::path path)
{
    RunRecorder recorder(std::move(path));
    writing(recorder.m_path, [&] {
        recorder.open();
        // Records of an older format stay as they are: each later format can read them.
        recorder.m_database->exec(fmt::format("PRAGMA user_version = {}", runFormatVersion));
    });
    return recorder;
}

void RunRecorder::open()
{
    m_database = std::make_unique<SQLite::Database>(openExisting(m_path));
    // Only then is the journal's removal, which commits a cell, on the disk before the next cell starts.
    m_database->exec("PRAGMA synchronous = EXTRA");
}

RunRecorder::RunRecorder(RunRecorder&&) noexcept = default;
RunRecorder::~RunRecorder() = default;

void RunRecorder::record(const Cell& cell)
{
    writing(m_path, [&] {
        SQLite::Transaction transaction(*m_database);
        writeCell(*m_database, cell);
        transaction.commit();
    });
}

void RunRecorder::recordHeader(const Run& run)
{
    writing(m_path, [&] {
        SQLite::Transaction transaction(*m_database);
        writeHeader(*m_database, run);
        transaction.commit();
    });
}

} // namespace ulpscope
