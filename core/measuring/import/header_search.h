#pragma once

#include "core/measuring/import/data_file.h"
#include "core/measuring/import/record_reader.h"

#include <span>

namespace ulpscope {

/// The parts of a table, among the first records of a file.
struct TableParts {
    std::optional<Record> header;
    const Record* units = nullptr; ///< A row such as "(m),(s)" under the headings.
    const Record* title = nullptr; ///< The last record above the table.
    std::vector<const Record*> rows;
    std::size_t usualWidth = 0; ///< Of the rows.
    bool hasRowNames = false;
    std::string ambiguity; ///< Why the table cannot be read without asking.
};

TableParts findTable(std::span<const Record> records, Delimiter delimiter, TextFormat format);

} // namespace ulpscope
