#pragma once

#include "core/measuring/import/data_file.h"
#include "core/measuring/import/record_reader.h"

namespace ulpscope {

/// How a text file is laid out, judged from its start.
struct TextLayout {
    Delimiter delimiter = Delimiter::Comma;
    std::vector<std::string> headings; ///< One for each column.
    std::size_t cellsPerRow = 0;       ///< Row names, columns, and the empty cells that follow the headings.
    std::vector<std::string> titleCells;
    std::optional<LineNumber> titleLine;
    std::optional<LineNumber> headerLine;
    std::optional<LineNumber> unitsLine;
    LineNumber dataLine; ///< Where to start reading rows.
    std::vector<Record> firstRows;
    bool hasRowNames = false; ///< As R writes them: a first cell in each row, which is no column.

    std::string_view cell(const Record& row, FileColumn column) const
    {
        return row[column.value + (hasRowNames ? 1 : 0)];
    }
};

TextLayout detectLayout(const std::filesystem::path& path, TextFormat format);

} // namespace ulpscope
