#include "core/data/text_file.h"

#include "core/base/error.h"
#include "core/base/parallel.h"
#include "core/base/text.h"
#include "core/data/number_cell.h"
#include "core/data/refusals.h"
#include "core/data/text_layout.h"

#include <fmt/core.h>

#include <algorithm>

namespace ulpscope {
namespace {

constexpr std::string_view howToSetMark = "set the decimal mark (--decimal point or --decimal comma)";

std::optional<DecimalMark> markShownBy(NumberForm form)
{
    switch (form) {
    case NumberForm::Point: return DecimalMark::Point;
    case NumberForm::Comma: return DecimalMark::Comma;
    default: return std::nullopt;
    }
}

/// The decimal marks that rows show beyond doubt.
class MarkWitness {
public:
    void see(const Record& row)
    {
        for (std::size_t i = 0; i < row.width(); ++i) {
            const NumberForm form = formOf(row[i]);
            m_sawPoint |= form == NumberForm::Point;
            m_sawComma |= form == NumberForm::Comma;
        }
    }

    /// `Detect` if they show neither or both.
    DecimalMark verdict() const
    {
        return m_sawPoint == m_sawComma ? DecimalMark::Detect : m_sawPoint ? DecimalMark::Point : DecimalMark::Comma;
    }

private:
    bool m_sawPoint = false;
    bool m_sawComma = false;
};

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

std::string describe(const TextLayout& layout, DecimalMark mark)
{
    MarkWitness witness;
    for (const Record& row : layout.firstRows) {
        witness.see(row);
    }
    mark = mark == DecimalMark::Detect ? witness.verdict() : mark;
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

/// Turns the wanted cells of each row into numbers, settling the decimal mark on the way.
class RowConverter {
public:
    RowConverter(std::istream& file, const TextLayout& layout, const std::vector<WantedColumn>& wanted,
                 DecimalMark mark, const std::stop_token& stop)
        : m_file(file), m_layout(layout), m_wanted(wanted), m_mark(mark), m_stop(stop)
    {
    }

    void append(const Record& row, Table& values)
    {
        requireAligned(row);
        for (std::size_t i = 0; i < m_wanted.size(); ++i) {
            const auto [column, type] = m_wanted[i];
            try {
                values[i].append(convert(row[column.value], row.line, type));
            } catch (const InputError& error) {
                throw InputError(fmt::format("line {}, {}: {}", row.line.value, columnLabel(m_layout.headings, column),
                                             error.what()));
            }
        }
    }

private:
    /// A delimiter too many, or a cell left out between spaces, moves numbers into the wrong columns.
    void requireAligned(const Record& row) const
    {
        const std::size_t expected = m_layout.cellsPerRow;
        bool isShifted = m_layout.delimiter == Delimiter::Spaces && row.size() < expected;
        if (row.width() > expected) {
            // Only a note in the last column may run on.
            for (std::size_t i = expected - 1; i < row.width(); ++i) {
                isShifted |= isNumber(row[i], DecimalMark::Detect);
            }
        }
        if (isShifted) {
            throw InputError(fmt::format("line {} has {}, but the table has {}. Give each row one cell for each "
                                         "column, with quotes around any that holds the delimiter.",
                                         row.line.value, counted(row.width(), "cell"), counted(expected, "column")));
        }
    }

    Scalar convert(std::string_view cell, LineNumber line, ScalarType type)
    {
        if (m_mark == DecimalMark::Detect) {
            const NumberForm form = formOf(cell);
            if (const std::optional<DecimalMark> shown = markShownBy(form)) {
                adopt(*shown, cell, line);
            } else if (form == NumberForm::Ambiguous) {
                settleMark(cell, line);
            }
        }
        if (const std::optional<Scalar> value = readNumber(cell, m_mark, type)) {
            return *value;
        }
        if (cell.empty()) {
            throw InputError("the cell is empty. Fill it in (nan will do), or remove the row.");
        }
        if (isNumber(cell, DecimalMark::Detect)) {
            throw InputError(fmt::format("{} is not a number with a decimal {}, which {}. Write all numbers the same "
                                         "way, or {}.",
                                         inQuotes(cell), nameOf(m_mark), m_reasonForMark, howToSetMark));
        }
        throw InputError(fmt::format("{} is not a number. Write one such as 1.5, -2e-3, 0x1.8p0, inf or nan, remove "
                                     "the row, or choose another column.",
                                     inQuotes(cell)));
    }

    void adopt(DecimalMark mark, std::string_view cell, LineNumber line)
    {
        m_mark = mark;
        m_reasonForMark = fmt::format("{} on line {} has", inQuotes(cell), line.value);
    }

    /// Looks through the file for what 1,234 or 1.234 means. The wanted columns are the best witnesses.
    void settleMark(std::string_view ambiguous, LineNumber line)
    {
        // Whoever groups thousands with points has decimal commas, and so does not delimit with commas or spaces.
        const bool impliesPoint = (m_layout.delimiter == Delimiter::Comma || m_layout.delimiter == Delimiter::Spaces) &&
                                  ambiguous.find(',') == std::string_view::npos;
        MarkWitness others;
        RecordReader reader(m_file, m_layout.delimiter, m_layout.dataLine);
        for (std::size_t rows = 0; rows <= maxFileRows; ++rows) {
            const Record* row = reader.next();
            if (row == nullptr) {
                break;
            }
            throwIfStopped(m_stop);
            if (row->isComment) {
                continue;
            }
            for (const WantedColumn& wanted : m_wanted) {
                const std::string_view cell = (*row)[wanted.column.value];
                if (const std::optional<DecimalMark> shown = markShownBy(formOf(cell))) {
                    adopt(*shown, cell, row->line);
                    return;
                }
            }
            if (!impliesPoint) {
                others.see(*row);
            }
        }
        const DecimalMark mark = impliesPoint ? DecimalMark::Point : others.verdict();
        if (mark == DecimalMark::Detect) {
            throw InputError(fmt::format("{} is ambiguous: its mark could be decimal or could group thousands, and "
                                         "nothing else in the file tells which. To say, {}.",
                                         inQuotes(ambiguous), howToSetMark));
        }
        adopt(mark, ambiguous, line);
    }

    std::istream& m_file;
    const TextLayout& m_layout;
    const std::vector<WantedColumn>& m_wanted;
    DecimalMark m_mark;
    std::string m_reasonForMark = "was chosen";
    const std::stop_token& m_stop;
};

} // namespace

FilePreview previewText(std::istream& file, DecimalMark mark)
{
    const TextLayout layout = detectLayout(file, mark);
    FilePreview preview{.headings = layout.headings, .description = describe(layout, mark)};
    preview.title = layout.headerLine ? layout.title : "";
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
    for (const auto& [column, type] : wanted) {
        requireColumn(column, layout.headings.size());
        rows.values.emplace_back(type);
    }
    RowConverter converter(file, layout, wanted, mark, stop);
    RecordReader reader(file, layout.delimiter, layout.dataLine);
    while (const Record* row = reader.next()) {
        throwIfStopped(stop);
        if (!row->isComment) {
            requireRowCount(rows.lines.size() + 1);
            converter.append(*row, rows.values);
            rows.lines.append(Scalar(ScalarType::UInt, Bits(row->line.value)));
        }
    }
    requireRowCount(rows.lines.size());
    return rows;
}

} // namespace ulpscope
