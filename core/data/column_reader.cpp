#include "core/data/column_reader.h"

#include "core/base/error.h"
#include "core/base/parallel.h"
#include "core/data/number_cell.h"
#include "core/data/refusals.h"

#include <fmt/core.h>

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

/// Spares a column of integers or hex floats, which never settles its mark, a close look at every cell.
bool mayDependOnMark(std::string_view cell)
{
    const auto has = [&](char letter) { return cell.find(letter) != std::string_view::npos; };
    return (has('.') || has(',')) && !has('x');
}

struct MarksSeen {
    bool point = false;
    bool comma = false;

    void add(const Record& row)
    {
        for (std::size_t i = 0; i < row.width(); ++i) {
            const NumberForm form = formOf(row[i]);
            point |= form == NumberForm::Point;
            comma |= form == NumberForm::Comma;
        }
    }

    DecimalMark only() const
    {
        return point == comma ? DecimalMark::Detect : point ? DecimalMark::Point : DecimalMark::Comma;
    }
};

MarksSeen marksIn(const std::vector<Record>& rows)
{
    MarksSeen seen;
    for (const Record& row : rows) {
        seen.add(row);
    }
    return seen;
}

} // namespace

DecimalMark markOf(const std::vector<Record>& rows)
{
    return marksIn(rows).only();
}

ColumnReader::ColumnReader(std::istream& file, const TextLayout& layout, WantedColumn wanted, DecimalMark mark,
                           std::stop_token stop)
    : m_file(file), m_layout(layout), m_wanted(wanted), m_mark(mark), m_stop(std::move(stop))
{
}

Scalar ColumnReader::read(const Record& row)
{
    const std::string_view cell = row[m_wanted.column.value];
    if (m_mark == DecimalMark::Detect && mayDependOnMark(cell)) {
        const NumberForm form = formOf(cell);
        if (const std::optional<DecimalMark> shown = markShownBy(form)) {
            adopt(*shown, cell, row.line);
        } else if (form == NumberForm::Ambiguous) {
            settleMark(cell, row.line);
        }
    }
    try {
        return convert(cell);
    } catch (const InputError& error) {
        throw InputError(fmt::format("{}: {}", placeOf(row.line), error.what()));
    }
}

std::string ColumnReader::placeOf(LineNumber line) const
{
    return fmt::format("line {}, {}", line.value, columnLabel(m_layout.headings, m_wanted.column));
}

Scalar ColumnReader::convert(std::string_view cell) const
{
    if (const std::optional<Scalar> value = readNumber(cell, m_mark, m_wanted.type)) {
        return *value;
    }
    if (cell.empty()) {
        throw InputError("the cell is empty. Fill it in (nan will do), or remove the row.");
    }
    if (isNumber(cell, DecimalMark::Detect)) {
        throw InputError(fmt::format("{} is not a number with a decimal {}, {}. Write the column's numbers the same "
                                     "way, or {}.",
                                     inQuotes(cell), nameOf(m_mark), m_reasonForMark, howToSetMark));
    }
    throw InputError(fmt::format("{} is not a number. Write one such as 1.5, -2e-3, 0x1.8p0, inf or nan, remove the "
                                 "row, or choose another column.",
                                 inQuotes(cell)));
}

void ColumnReader::adopt(DecimalMark mark, std::string_view cell, LineNumber line)
{
    m_mark = mark;
    m_reasonForMark = fmt::format("as in {} on line {}", inQuotes(cell), line.value);
}

/// Looks through the file for what 1,234 or 1.234 means. Its own column is the best witness.
void ColumnReader::settleMark(std::string_view ambiguous, LineNumber line)
{
    // Whoever groups thousands with points has decimal commas, and so hardly delimits with commas or spaces.
    if ((m_layout.delimiter == Delimiter::Comma || m_layout.delimiter == Delimiter::Spaces) &&
        ambiguous.find(',') == std::string_view::npos && !marksIn(m_layout.firstRows).comma) {
        adopt(DecimalMark::Point, ambiguous, line);
        return;
    }
    MarksSeen elsewhere;
    RecordReader reader(m_file, m_layout.delimiter, m_layout.dataLine);
    std::uint64_t rows = 0;
    while (const Record* row = reader.next()) {
        throwIfStopped(m_stop);
        if (row->isComment) {
            continue;
        }
        requireRowCount(++rows);
        const std::string_view cell = (*row)[m_wanted.column.value];
        if (const std::optional<DecimalMark> shown = markShownBy(formOf(cell))) {
            adopt(*shown, cell, row->line);
            return;
        }
        elsewhere.add(*row);
    }
    m_mark = elsewhere.only();
    if (m_mark == DecimalMark::Detect) {
        throw InputError(fmt::format("{}: {} is ambiguous: its mark could be decimal or could group thousands, and "
                                     "the rest of the file does not tell which. To say, {}.",
                                     placeOf(line), inQuotes(ambiguous), howToSetMark));
    }
}

} // namespace ulpscope
