#pragma once

#include "core/run/run.h"

/// The JSON texts in a run file. See docs/run-format.md.
namespace ulpscope::stored {

using Columns = std::map<ContentHash, PackedColumn>;

std::string headerText(const Run& run);
/// Adds the columns that it refers to, which are those of files' rows.
std::string headerText(const Run& run, std::vector<PackedColumn>& columns);
std::string cellText(const Cell& cell);
/// The columns that cellText refers to by their hashes.
std::vector<PackedColumn> columnsOf(const Cell& cell);

/// These throw std::exception for a text that is not as written.
Run readHeader(const std::string& text, const Columns& columns = {});
Cell readCell(const std::string& text, const Plan& plan, const Columns& columns);

} // namespace ulpscope::stored
