#pragma once

#include "core/run/run.h"

#include <filesystem>

namespace SQLite {
class Database;
}

namespace ulpscope {

inline constexpr int runFormatVersion = 2;

/// Throws InputError, naming the cause, for a file that is missing, foreign, damaged or newer.
Run loadRun(const std::filesystem::path& path);

bool isRunFile(const std::filesystem::path& path);

/// Writes a whole run, and only then puts it in place of whatever was at `path`. Throws InputError.
void saveRun(const Run& run, const std::filesystem::path& path);

/// Saves a run as it is measured. Each call is one transaction, so a crash loses no finished cell. Throws InputError.
class RunRecorder {
public:
    /// Starts the file with what `run` holds so far. An earlier run at `path` is kept with ~ after its name;
    /// any other file there is refused.
    RunRecorder(const Run& run, std::filesystem::path path);
    /// Adds to the run that is at `path`.
    static RunRecorder continuing(std::filesystem::path path);
    RunRecorder(RunRecorder&&) noexcept;
    ~RunRecorder();

    void record(const Cell& cell);
    /// For when more is known about the devices.
    void recordHeader(const Run& run);

private:
    explicit RunRecorder(std::filesystem::path path);
    void open();

    std::filesystem::path m_path;
    std::unique_ptr<SQLite::Database> m_database;
};

} // namespace ulpscope
