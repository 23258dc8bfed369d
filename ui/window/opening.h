#pragma once

#include "core/records/probe/input_point.h"
#include "ui/state/work.h"

#include <QStringList>

namespace ulpscope::ui {

/// New work for files that were chosen or dropped: one piece for all the runs together, and one for each table and each
/// file of code. Throws InputError.
std::vector<SavedWork> workOfFiles(const QStringList& paths);
/// Shows the runs side by side.
SavedWork workOfRuns(const std::vector<std::string>& paths);
SavedWork workOfChanges(const std::string& oldRun, const std::string& newRun);
SavedWork workOfCode();

/// With a small kernel to start from.
SavedWork workOfKernel();

/// An expression of a kernel, over a range around its operands. It has the kernel's A and B as far as they can be run
/// here.
SavedWork workOfPoint(const InputPoint& point, const Work& kernel);

} // namespace ulpscope::ui
