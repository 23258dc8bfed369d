#pragma once

#include <QDir>
#include <QFileInfo>
#include <QSettings>

namespace ulpscope::ui {

QSettings settings();

/// The runs that ship with the program.
QFileInfoList exampleRuns();

/// The runs that were last opened or saved and still exist, newest first.
QStringList recentRuns();
void addRecentRun(const QString& path);
void forgetRecentRuns();

/// Where each piece of work is saved as it goes.
QDir workFolder();

} // namespace ulpscope::ui
