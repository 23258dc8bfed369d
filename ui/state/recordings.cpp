#include "ui/state/recordings.h"

#include "core/basics/base/error.h"
#include "ui/state/places.h"
#include "ui/widgets/text.h"

#include <QCoreApplication>
#include <QDir>
#include <QRegularExpression>

namespace ulpscope::ui {
namespace {

/// An empty file, made before the measuring starts, so that a full disk cannot prevent it.
QString markerOf(const QString& recording)
{
    return recording + ".cut-short";
}

constexpr const char* closerLookPrefix = "closer-look";

QString subjectOf(const Plan& plan)
{
    constexpr qsizetype longest = 40;
    static const QRegularExpression unsafe(R"([^\w()+.,-]+)");
    const Probe& first = plan.probes.front();
    const bool isSuite = !first.suite.empty() && plan.probes.back().name != first.name;
    return qt(isSuite ? first.suite + " suite" : first.name).replace(unsafe, " ").left(longest).trimmed();
}

} // namespace

QString newRecording(const Plan& plan, RecordedRun::Kind kind)
{
    const QDir folder = recordingFolder();
    folder.mkpath(".");
    const QString start = (kind == RecordedRun::Kind::Run ? "run" : closerLookPrefix) +
                          QDateTime::currentDateTime().toString("-yyyyMMdd-HHmmss");
    for (int number = 1;; ++number) {
        QFile file(folder.filePath(QString("%1-%2 %3.ulprun").arg(start).arg(number).arg(subjectOf(plan))));
        // Where no file can be made, recording fails too, and reports why.
        if (file.open(QIODevice::NewOnly) || !file.exists()) {
            return file.fileName();
        }
    }
}

bool isRecording(const QString& path)
{
    return QFileInfo(path).absoluteDir() == recordingFolder();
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
    std::vector<RecordedRun> runs;
    for (const QFileInfo& file : recordingFolder().entryInfoList({"*.ulprun", "*.ulprun~"}, QDir::Files, QDir::Time)) {
        const bool isCloserLook = file.fileName().startsWith(closerLookPrefix);
        const QString subject = file.completeBaseName().section(' ', 1);
        const QString what = isCloserLook ? QObject::tr("Sweep or search") : QObject::tr("Run");
        if (file.size() > 0) {
            runs.push_back({file.filePath(), subject.isEmpty() ? what : what + ": " + subject, file.lastModified(),
                            isCloserLook ? RecordedRun::Kind::CloserLook : RecordedRun::Kind::Run});
        }
    }
    return runs;
}

Recording::Recording(const Run& run, const QString& path, Start start, std::function<void(const QString&)> failed)
    : m_failed(std::move(failed))
{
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
