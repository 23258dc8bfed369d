#pragma once

#include "ui/state/saved_work.h"

#include <QStringList>

namespace ulpscope::ui {

/// New work for files that were chosen or dropped: one piece for all the runs together, and one for each table and each
/// file of code. Throws InputError.
std::vector<SavedWork> workOfFiles(const QStringList& paths);
/// Shows the runs side by side.
SavedWork workOfRuns(const std::vector<std::string>& paths);
SavedWork workOfChanges(const std::string& oldRun, const std::string& newRun);
SavedWork workOfCode();

} // namespace ulpscope::ui
