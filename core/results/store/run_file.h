#pragma once

#include "core/basics/base/error.h"
#include "core/records/run/run.h"

#include "core/basics/os/files.h"
#include <filesystem>
#include <optional>

namespace SQLite {
class Database;
}

namespace ulpscope {

inline constexpr int runFormatVersion = 3;

/// The run with its cells' verdicts as they were stored; see openRun(). Throws InputError, naming the cause, for a file
/// that is missing, foreign, damaged or newer.
Run loadRun(const std::filesystem::path& path);

/// Reads only the header, and so changes nothing in another program's database.
bool isRunFile(const std::filesystem::path& path);

/// Writes a whole run, and only then puts it in place of whatever was at `path`. Throws InputError.
void saveRun(const Run& run, const std::filesystem::path& path);

/// Adds the run's answers to a saved run. Whatever else is written to the file at the same time is kept. Throws
/// InputError.
void addAnswers(const std::filesystem::path& path, const Run& run);

struct Launches;

/// Puts a recording with more results in place of the one in a saved run, and returns it with its buffers in the file.
/// Throws InputError.
Launches replaceRecording(const std::filesystem::path& path, const Launches& launches);

/// Throws InputError if saving a run at `path` would displace a file that is no run.
void refuseToSaveOverOthers(const std::filesystem::path& path);

/// What saving throws if a smaller run might have fitted.
class DiskFull : public InputError {
public:
    using InputError::InputError;
};
/// Makes a saved run without formulas hold these answers and devices, and writes only the buffers that it lacks. Throws
/// InputError.
void replaceAnswers(const std::filesystem::path& path, const Run& run);

/// Saves a run as it is measured, and keeps other recorders out of its file. Each call is one transaction, so a crash
/// loses no finished cell. Throws InputError.
class RunRecorder {
public:
    /// Starts the file with what `run` holds so far. An earlier run at `path` stays there until this one has a result,
    /// and is then kept with ~ after its name. Any other file there is refused.
    RunRecorder(const Run& run, std::filesystem::path path);
    /// Adds to the run that is at `path`.
    static RunRecorder continuing(std::filesystem::path path);
    RunRecorder(RunRecorder&&) noexcept;
    ~RunRecorder();

    void record(const Cell& cell);
    void record(const Device& device);
    /// False while an earlier run keeps its place.
    bool isSaving() const { return !m_waiting; }

private:
    explicit RunRecorder(std::filesystem::path path);
    void start(const Run& run);

    std::filesystem::path m_path;
    platform::FileLock m_lock;
    std::unique_ptr<SQLite::Database> m_database;
    std::optional<Run> m_waiting;
};

} // namespace ulpscope
