#include "ui/widgets/places.h"

#include <QCoreApplication>
#include <QDir>
#include <QStandardPaths>

namespace ulpscope::ui {
namespace {

constexpr const char* recentRunsKey = "files/recent";

} // namespace

QSettings settings()
{
    return QSettings("ulpscope", "ulpscope");
}

QFileInfoList exampleRuns()
{
    const QDir folder(QDir(QCoreApplication::applicationDirPath()).filePath(ULPSCOPE_EXAMPLES));
    return folder.entryInfoList({"*.ulprun"}, QDir::Files, QDir::Name);
}

QStringList recentRuns()
{
    QStringList paths = settings().value(recentRunsKey).toStringList();
    paths.removeIf([](const QString& path) { return !QFileInfo(path).isFile(); });
    return paths;
}

void addRecentRun(const QString& path)
{
    constexpr qsizetype mostRecent = 10;
    const QFileInfo file(path);
    // Examples and saved work are offered anyway.
    if (exampleRuns().contains(file) || file.absoluteDir() == workFolder()) {
        return;
    }
    QStringList paths = QStringList{file.absoluteFilePath()} + settings().value(recentRunsKey).toStringList();
    paths.removeDuplicates();
    settings().setValue(recentRunsKey, paths.mid(0, mostRecent));
}

void forgetRecentRuns()
{
    settings().remove(recentRunsKey);
}

QDir workFolder()
{
    return {QStandardPaths::writableLocation(QStandardPaths::GenericDataLocation) + "/ulpscope/work"};
}

} // namespace ulpscope::ui
