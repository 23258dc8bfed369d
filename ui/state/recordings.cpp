#include "ui/state/recordings.h"

#include "core/base/error.h"
#include "ui/support/places.h"
#include "ui/support/text.h"

#include <QCoreApplication>
#include <QDir>

namespace ulpscope::ui {
namespace {

QDir recordingFolder()
{
    return QFileInfo(lastRunPath()).dir();
}

/// The first window has the plain name, and the second "last-2.ulprun".
QString numbered(const QString& path, int window)
{
    const QFileInfo file(path);
    return window == 1 ? path : file.dir().filePath(QString("%1-%2.ulprun").arg(file.baseName()).arg(window));
}

/// An empty file, made before the measuring starts, so that a full disk cannot prevent it.
QString markerOf(const QString& recording)
{
    return recording + ".cut-short";
}

QString titleOf(const QFileInfo& file)
{
    const auto tr = [](const char* text) { return QCoreApplication::translate("Recordings", text); };
    const bool isEarlier = file.fileName().endsWith('~');
    const QString kind = file.fileName().startsWith(QFileInfo(closerLookPath()).baseName())
                             ? tr("Your last sweep or search")
                         : isEarlier ? tr("The run before your last")
                                     : tr("Your last run");
    return file.baseName().back().isDigit() ? tr("%1, in another window").arg(kind) : kind;
}

} // namespace

RecordingPlace::RecordingPlace()
{
    recordingFolder().mkpath(".");
    for (int window = 1;; ++window) {
        m_lastRun = numbered(lastRunPath(), window);
        m_closerLook = numbered(closerLookPath(), window);
        m_claim = std::make_unique<QLockFile>(m_lastRun + ".lock");
        m_claim->setStaleLockTime(0); // Only a dead process's claim may be taken.
        // Where no lock can be made, nothing can be recorded either, and that is reported when it is tried.
        if (m_claim->tryLock(0) || m_claim->error() != QLockFile::LockFailedError) {
            return;
        }
    }
}

bool wasCutShort(const QString& recording)
{
    return QFile::exists(markerOf(recording));
}

void setCutShort(const QString& recording, bool isCutShort)
{
    QFile marker(markerOf(recording));
    if (isCutShort) {
        marker.open(QIODevice::WriteOnly);
    } else {
        marker.remove();
    }
}

std::vector<RecordedRun> recordedRuns()
{
    const QString last = QFileInfo(lastRunPath()).baseName();
    const QStringList names{last + "*.ulprun", last + ".ulprun~", QFileInfo(closerLookPath()).baseName() + "*.ulprun"};
    std::vector<RecordedRun> runs;
    for (const QFileInfo& file : recordingFolder().entryInfoList(names, QDir::Files, QDir::Time)) {
        runs.push_back({file.filePath(), titleOf(file), file.lastModified()});
    }
    return runs;
}

Recording::Recording(const Run& run, const QString& path, Start start, std::function<void(const QString&)> failed)
    : m_failed(std::move(failed))
{
    QDir().mkpath(QFileInfo(path).path());
    setCutShort(path, true);
    attempt([&] {
        m_recorder =
            std::make_unique<RunRecorder>(start == Start::Afresh ? RunRecorder(run, path.toStdString())
                                                                 : RunRecorder::continuing(path.toStdString()));
    });
}

void Recording::write(const std::function<void(RunRecorder&)>& change)
{
    if (m_recorder) {
        attempt([&] { change(*m_recorder); });
    }
}

void Recording::attempt(const std::function<void()>& action)
{
    try {
        action();
    } catch (const InputError& error) {
        m_recorder.reset();
        m_failed(qt(error.what()));
    }
}

} // namespace ulpscope::ui
