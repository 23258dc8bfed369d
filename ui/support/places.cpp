#include "ui/support/places.h"

#include <QCoreApplication>
#include <QDir>
#include <QStandardPaths>

namespace ulpscope::ui {
namespace {

QString dataPath(const QString& name)
{
    return QStandardPaths::writableLocation(QStandardPaths::GenericDataLocation) + "/ulpscope/" + name;
}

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

QString lastRunPath()
{
    return dataPath("last.ulprun");
}

QString closerLookPath()
{
    return dataPath("closer-look.ulprun");
}

} // namespace ulpscope::ui
