#pragma once

#include "core/analysis/study.h"

namespace ulpscope {

/// The probes, devices and options that a chart shows.
std::string chartTitle(const Study& study);
/// What the chart comes to: a comparison, a verdict, and whatever is missing from it.
std::string chartCaption(const Study& study);
std::string chartFootnote(const Study& study);

/// As in "sin (float4) on PoCL CPU with -cl-mad-enable".
std::string cellTitle(const Plan& plan, const CellKey& key);
/// A cell's largest errors, grade and verdict in a few sentences, or why it has none.
std::string cellSummary(const Plan& plan, const Cell& cell);
/// Each flag with what it does, a line each.
std::string optionsExplained(const OptionSet& options);

} // namespace ulpscope
