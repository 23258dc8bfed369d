#pragma once

#include "core/results/compare/run_diff.h"
#include "core/results/report/text_table.h"

namespace ulpscope {

/// As in "exp on PoCL CPU with -cl-mad-enable".
std::string changeTitle(const RunDiff& diff, const CellChange& change);

/// The listed results of a change, under a row of headings; empty if there are none.
TextRows changedResultTable(const RunDiff& diff, const CellChange& change);

std::string diffText(const RunDiff& diff);
std::string diffJson(const RunDiff& diff);

} // namespace ulpscope
