#pragma once

#include "core/results/store/run_file.h"

#include <QDateTime>
#include <QString>
#include <functional>

namespace ulpscope::ui {

/// A file in which a window recorded what it measured. It stays until the user deletes it.
struct RecordedRun {
    enum class Kind : std::uint8_t { Run, CloserLook };

    QString path;
    QString title; ///< As in "Quick suite".
    QDateTime changed;
    Kind kind = Kind::Run;
};

/// Those of every window, newest first.
std::vector<RecordedRun> recordedRuns();
bool isRecording(const QString& path);
/// Claims the name of a new one.
QString newRecording(const Plan& plan, RecordedRun::Kind kind);

/// Whether the measuring that was recorded there neither finished nor was cancelled, or outran the recording.
bool wasCutShort(const QString& recording);
void setCutShort(const QString& recording, bool isCutShort);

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
