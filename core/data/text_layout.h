#pragma once

#include "core/data/data_file.h"
#include "core/data/record_reader.h"

namespace ulpscope {

/// How a text file is laid out, judged from its start.
struct TextLayout {
    Delimiter delimiter = Delimiter::Comma;
    std::vector<std::string> headings; ///< One for each column.
    std::size_t cellsPerRow = 0;       ///< Columns, and the empty cells that follow the headings.
    std::vector<std::string> titleCells;
    std::optional<LineNumber> titleLine;
    std::optional<LineNumber> headerLine;
    std::optional<LineNumber> unitsLine;
    LineNumber dataLine; ///< Where to start reading rows.
    std::vector<Record> firstRows;
};

TextLayout detectLayout(std::istream& file, DecimalMark mark);

} // namespace ulpscope
