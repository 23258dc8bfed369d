#pragma once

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

/// Where the window records the run that it measures, and finds it again at the next start.
QString lastRunPath();
/// Where it records a sweep or a search of some of that run's cells.
QString closerLookPath();

} // namespace ulpscope::ui
