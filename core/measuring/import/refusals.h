#pragma once

#include "core/measuring/import/data_file.h"

// Checks and wording that the readers share. Their messages follow the file's name and a colon.

namespace ulpscope {

/// The start of UTF-8 text from a file, without control characters.
std::string excerpt(std::string_view text);
std::string inQuotes(std::string_view text);

void requireColumn(FileColumn column, std::size_t columnCount);
void requireRowCount(std::uint64_t rows);

} // namespace ulpscope
