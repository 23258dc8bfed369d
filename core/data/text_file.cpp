#include "core/data/text_file.h"

#include "core/base/error.h"
#include "core/base/parallel.h"
#include "core/base/text.h"
#include "core/data/column_reader.h"
#include "core/data/number_cell.h"
#include "core/data/refusals.h"
#include "core/data/text_layout.h"

#include <boost/algorithm/string/predicate.hpp>
#include <fmt/core.h>

#include <algorithm>

namespace ulpscope {
namespace {

std::string_view delimiterWords(const TextLayout& layout)
{
    if (layout.headings.size() == 1) {
        return "One column";
    }
    switch (layout.delimiter) {
    case Delimiter::Tab: return "Tabs";
    case Delimiter::Semicolon: return "Semicolons";
    case Delimiter::Bar: return "Vertical bars";
    case Delimiter::Comma: return "Commas";
    default: return "Spaces";
    }
}

std::string describeLayout(const TextLayout& layout, DecimalMark mark)
{
    mark = mark == DecimalMark::Detect ? markOf(layout.firstRows) : mark;
    std::vector<std::string> parts{std::string(delimiterWords(layout))};
    if (mark != DecimalMark::Detect) {
        parts.push_back(fmt::format("decimal {}s", nameOf(mark)));
    }
    parts.push_back(layout.headerLine ? fmt::format("headings on line {}", layout.headerLine->value) : "no headings");
    if (layout.unitsLine) {
        parts.push_back(fmt::format("units on line {}", layout.unitsLine->value));
    }
    if (!layout.headerLine && layout.titleLine) {
        parts.push_back(fmt::format("as line {} does not name the {}", layout.titleLine->value,
                                    counted(layout.headings.size(), "column")));
    }
    return join(parts, ", ");
}

/// A delimiter too many, or a cell left out between spaces, moves numbers into the wrong columns.
void requireAligned(const Record& row, const TextLayout& layout)
{
    const std::size_t expected = layout.cellsPerRow;
    bool isShifted = layout.delimiter == Delimiter::Spaces && row.size() < expected;
    if (row.width() > expected) {
        // Only a note in the last column may run on.
        for (std::size_t i = expected - 1; i < row.width(); ++i) {
            isShifted |= isNumber(row[i], DecimalMark::Detect);
        }
    }
    if (isShifted) {
        throw InputError(fmt::format("line {} has {}, but the table has {}. Give each row one cell for each column, "
                                     "with quotes around any that holds the delimiter.",
                                     row.line.value, counted(row.width(), "cell"), counted(expected, "column")));
    }
}

bool isLabelledAsTotal(const Record& row)
{
    constexpr std::array<std::string_view, 6> labels{"total", "totals", "grand total", "sum", "average", "mean"};
    std::string_view label = row[0];
    label.remove_suffix(label.ends_with(':') ? 1 : 0);
    return !label.empty() && label.front() >= 'A' && std::ranges::any_of(labels, [&](std::string_view each) {
        return each.size() == label.size() && boost::iequals(each, label, std::locale::classic());
    });
}

/// Counting lines is far quicker than reading rows, so a file that looks too long by its size is counted first.
void refuseEarlyIfTooLong(std::istream& file, const TextLayout& layout, const std::stop_token& stop)
{
    std::uint64_t sampledBytes = 0;
    for (const Record& row : layout.firstRows) {
        for (std::size_t i = 0; i < row.size(); ++i) {
            sampledBytes += row[i].size() + 1;
        }
    }
    file.clear();
    const auto fileBytes = static_cast<std::uint64_t>(file.seekg(0, std::ios::end).tellg());
    if (fileBytes * layout.firstRows.size() <= maxFileRows * sampledBytes) {
        return;
    }
    LineReader lines(file);
    std::uint64_t rows = 0;
    bool isInQuotes = false;
    while (const std::optional<std::string_view> line = lines.next()) {
        throwIfStopped(stop);
        const bool hasDigit = std::ranges::any_of(*line, [](char letter) { return letter >= '0' && letter <= '9'; });
        if (hasDigit && !isInQuotes && !line->starts_with('#') && lines.number() >= layout.dataLine) {
            requireRowCount(++rows);
        }
        if (line->find('"') != std::string_view::npos) {
            isInQuotes ^= std::ranges::count(*line, '"') % 2 == 1;
        }
    }
}

} // namespace

FilePreview previewText(std::istream& file, DecimalMark mark)
{
    const TextLayout layout = detectLayout(file, mark);
    FilePreview preview{.headings = layout.headings, .description = describeLayout(layout, mark)};
    preview.headerLine = layout.headerLine.value_or(LineNumber(0)).value;
    preview.titleCells = layout.titleCells;
    for (const Record& row : std::span(layout.firstRows).first(std::min(layout.firstRows.size(), maxPreviewRows))) {
        preview.rows.push_back(row.cells(layout.headings.size()));
        preview.lines.push_back(row.line.value);
    }
    return preview;
}

FileRows readTextRows(std::istream& file, const std::vector<WantedColumn>& wanted, DecimalMark mark,
                      const std::stop_token& stop)
{
    const TextLayout layout = detectLayout(file, mark);
    FileRows rows;
    std::vector<ColumnReader> columns;
    for (const WantedColumn& each : wanted) {
        requireColumn(each.column, layout.headings.size());
        rows.values.emplace_back(each.type);
        columns.emplace_back(file, layout, each, mark, stop);
    }
    refuseEarlyIfTooLong(file, layout, stop);
    std::vector<LineNumber> totalLines; // The first two: a label that recurs is an ordinary one.
    RecordReader reader(file, layout.delimiter, layout.dataLine);
    while (const Record* row = reader.next()) {
        throwIfStopped(stop);
        if (row->isComment) {
            continue;
        }
        requireRowCount(rows.lines.size() + 1);
        requireAligned(*row, layout);
        for (std::size_t i = 0; i < columns.size(); ++i) {
            rows.values[i].append(columns[i].read(*row));
        }
        rows.lines.append(Scalar(ScalarType::UInt, Bits(row->line.value)));
        if (totalLines.size() < 2 && isLabelledAsTotal(*row)) {
            totalLines.push_back(row->line);
        }
    }
    requireRowCount(rows.lines.size());
    if (rows.lines.size() > 1 && totalLines.size() == 1 &&
        totalLines.front().value == rows.lines[rows.lines.size() - 1].bits().value) {
        throw InputError(fmt::format("line {} seems to sum up the rows above it. Remove it or, if it is a sample like "
                                     "the others, change the label in its first column.",
                                     totalLines.front().value));
    }
    return rows;
}

} // namespace ulpscope
