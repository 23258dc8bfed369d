#pragma once

#include "core/measuring/import/data_file.h"

// The CSV and TSV side of data_file.h. Messages lack the file's name.

namespace ulpscope {

FilePreview previewText(const std::filesystem::path& path, TextFormat format);
FileRows readTextRows(const std::filesystem::path& path, const std::vector<WantedColumn>& wanted, TextFormat format,
                      const std::stop_token& stop, const std::vector<FileColumn>& usedElsewhere);

} // namespace ulpscope
