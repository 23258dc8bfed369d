#pragma once

#include "core/measuring/import/line_reader.h"

#include <csv.h>

#include <vector>

namespace ulpscope {

/// `Spaces` is any run of spaces and tabs.
enum class Delimiter : char { Tab = '\t', Semicolon = ';', Bar = '|', Comma = ',', Spaces = ' ' };

/// A row of a text file. It takes several lines if a quoted cell does.
class Record {
public:
    LineNumber line;
    bool isComment = false; ///< It starts with "# " or "% ". Its cells are what follows, since they may be headings.
    bool startsQuoted = false;
    bool isAllQuoted = false; ///< It starts with a quote and has a pair of them for each cell.

    std::size_t size() const { return m_ends.size(); }
    /// The number of cells up to the last that is not empty.
    std::size_t width() const { return m_width; }
    /// Empty beyond the last.
    std::string_view operator[](std::size_t index) const;
    std::vector<std::string> cells(std::size_t count) const;

    void clear();
    void append(std::string_view cell);

private:
    std::string m_text;
    std::vector<std::size_t> m_ends;
    std::size_t m_width = 0;
};

/// Streams a file's records, leaving out those whose cells are all empty.
class RecordReader {
public:
    /// Lines before `first` are passed over, whatever they hold.
    RecordReader(const std::filesystem::path& path, Delimiter delimiter, LineNumber first);
    ~RecordReader();
    RecordReader(const RecordReader&) = delete;
    RecordReader& operator=(const RecordReader&) = delete;

    /// Null at the end. Valid until the next call.
    const Record* next();

private:
    void readRecord(std::string_view firstLine);
    bool feed(std::string_view line);
    static void onCell(void* text, std::size_t size, void* reader);
    static void onRecordEnd(int terminator, void* reader);

    LineReader m_lines;
    Delimiter m_delimiter;
    csv_parser m_parser{};
    Record m_record;
    bool m_isAtTop; ///< Only comments have been read.
    bool m_isComplete = false;
    std::string m_spacedLine;
};

} // namespace ulpscope
