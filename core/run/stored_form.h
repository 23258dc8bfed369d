#pragma once

#include "core/run/run.h"

/// The JSON texts in a run file. See docs/run-format.md.
namespace ulpscope::stored {

std::string headerText(const Run& run);
std::string cellText(const Cell& cell);
/// The columns that cellText refers to by their hashes.
std::vector<PackedColumn> columnsOf(const Cell& cell);

/// These throw std::exception for a text that is not as written.
Run readHeader(const std::string& text);
Cell readCell(const std::string& text, const Plan& plan, const std::map<ContentHash, PackedColumn>& columns);

} // namespace ulpscope::stored
