#pragma once

#include "core/results/compare/run_diff.h"
#include "core/results/document/document.h"

namespace ulpscope {

/// As in "exp on PoCL CPU with -cl-mad-enable".
std::string changeTitle(const RunDiff& diff, const CellChange& change);
std::string changeTitle(const RunDiff& diff, const LaunchChange& change);
/// The conclusion, with remarks on drivers and devices.
Document diffSummary(const RunDiff& diff);
/// How one cell changed, with up to that many of its results.
Document changeDocument(const RunDiff& diff, const CellChange& change, std::size_t mostResults);
/// The summary, and up to that many changes.
Document diffDocument(const RunDiff& diff, std::size_t mostChanges = SIZE_MAX);

} // namespace ulpscope
