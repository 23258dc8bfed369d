#pragma once

#include "core/data/data_file.h"

#include <istream>

// The CSV and TSV side of data_file.h. Messages lack the file's name.

namespace ulpscope {

FilePreview previewText(std::istream& file, DecimalMark mark);
FileRows readTextRows(std::istream& file, const std::vector<WantedColumn>& wanted, DecimalMark mark,
                      const std::stop_token& stop);

} // namespace ulpscope
