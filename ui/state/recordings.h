#pragma once

#include "core/run/run_file.h"

#include <QDateTime>
#include <QLockFile>

#include <functional>

namespace ulpscope::ui {

/// The files in which one window records what it measures. Each window that is open has its own.
class RecordingPlace {
public:
    RecordingPlace();

    const QString& lastRun() const { return m_lastRun; }
    const QString& closerLook() const { return m_closerLook; }

private:
    std::unique_ptr<QLockFile> m_claim;
    QString m_lastRun;
    QString m_closerLook;
};

/// Whether the measuring that was recorded there neither finished nor was cancelled, or outran the recording.
bool wasCutShort(const QString& recording);
void setCutShort(const QString& recording, bool isCutShort);

struct RecordedRun {
    QString path;
    QString title; ///< As in "Your last run".
    QDateTime changed;
};

/// Those of every window, newest first.
std::vector<RecordedRun> recordedRuns();

/// Records a run until that fails once. The measuring goes on either way.
class Recording {
public:
    enum class Start : std::uint8_t {
        Afresh,
        WhereItEnded, ///< The file already holds this run.
    };

    Recording(const Run& run, const QString& path, Start start, std::function<void(const QString&)> failed);

    void write(const std::function<void(RunRecorder&)>& change);

private:
    void attempt(const std::function<void()>& action);

    std::unique_ptr<RunRecorder> m_recorder;
    std::function<void(const QString&)> m_failed;
};

} // namespace ulpscope::ui
