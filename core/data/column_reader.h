#pragma once

#include "core/data/text_layout.h"

namespace ulpscope {

/// The decimal mark that rows show beyond doubt; `Detect` if they show neither or both.
DecimalMark markOf(const std::vector<Record>& rows);

/// Turns the cells of one column of a text file into numbers, settling its decimal mark on the way.
class ColumnReader {
public:
    ColumnReader(std::istream& file, const TextLayout& layout, WantedColumn wanted, DecimalMark mark,
                 std::stop_token stop);

    /// Throws InputError, which names the line and the column.
    Scalar read(const Record& row);

private:
    std::string placeOf(LineNumber line) const;
    Scalar convert(std::string_view cell) const;
    void adopt(DecimalMark mark, std::string_view cell, LineNumber line);
    void settleMark(std::string_view ambiguous, LineNumber line);

    std::istream& m_file;
    const TextLayout& m_layout;
    WantedColumn m_wanted;
    DecimalMark m_mark;
    std::string m_reasonForMark = "as chosen";
    std::stop_token m_stop;
};

} // namespace ulpscope
