#include "core/data/header_search.h"

#include "core/data/number_cell.h"

#include <algorithm>
#include <map>

namespace ulpscope {
namespace {

enum class CellKind : std::uint8_t { Empty, Number, BadValue, Word };

bool isAmong(std::string_view cell, std::initializer_list<std::string_view> list)
{
    return std::ranges::find(list, cell) != list.end();
}

/// A missing or mistyped number, which must be reported and not taken for a heading.
bool isBadValue(std::string_view cell)
{
    const std::size_t start = cell.find_first_not_of("+-.,<>~$(");
    return start == std::string_view::npos || (cell[start] >= '0' && cell[start] <= '9') ||
           (cell.starts_with('#') && (cell.ends_with('!') || cell.ends_with('?') || cell.starts_with("###"))) ||
           isAmong(cell, {"n/a", "N/A", "#N/A", "NA", "null", "NULL", "None", "?"});
}

bool isUnit(std::string_view cell)
{
    return cell.empty() || (cell.starts_with('(') && cell.ends_with(')')) ||
           (cell.starts_with('[') && cell.ends_with(']')) ||
           isAmong(cell, {"-", "%",  "m", "mm", "cm", "km", "s",  "ms",  "kg",  "g",  "Hz",
                          "V", "mV", "A", "mA", "K",  "Pa", "°C", "rad", "deg", "m/s"});
}

struct Candidate {
    const Record* record;
    std::vector<CellKind> kinds;

    CellKind operator[](std::size_t column) const { return column < kinds.size() ? kinds[column] : CellKind::Empty; }
    bool has(CellKind kind) const { return std::ranges::find(kinds, kind) != kinds.end(); }
    bool holdsNumbers() const { return !record->isComment && has(CellKind::Number); }
    bool isAllWords() const { return !has(CellKind::Number) && !has(CellKind::BadValue); }
    /// As in "Sample rate,100".
    bool isSetting() const { return kinds.size() == 2 && kinds.front() == CellKind::Word; }

    std::size_t count(CellKind kind, const std::vector<std::size_t>& columns) const
    {
        return static_cast<std::size_t>(std::ranges::count_if(columns, [&](auto i) { return (*this)[i] == kind; }));
    }
};

using Candidates = std::span<const Candidate>;

Candidate classified(const Record& record, DecimalMark mark)
{
    Candidate candidate{&record, {}};
    for (std::size_t i = 0; i < record.width(); ++i) {
        candidate.kinds.push_back(record[i].empty()           ? CellKind::Empty
                                  : isNumber(record[i], mark) ? CellKind::Number
                                  : isBadValue(record[i])     ? CellKind::BadValue
                                                              : CellKind::Word);
    }
    return candidate;
}

/// pandas heads columns that have no names with ",0,1".
bool isNumberedHeader(const Record& record)
{
    for (std::size_t i = 1; i < record.width(); ++i) {
        if (record[i] != std::to_string(i - 1)) {
            return false;
        }
    }
    return record[0].empty();
}

/// Settings above a table hold numbers too. They end at a row of headings that a gap or a new shape sets apart.
Candidates withoutSettings(Candidates all)
{
    bool followsSettings = false;
    for (std::size_t i = 0; i + 1 < all.size(); ++i) {
        const Candidate& row = all[i];
        const Candidate& next = all[i + 1];
        if (row.holdsNumbers() && !row.isSetting()) {
            break;
        }
        if (followsSettings && !row.record->isComment && row.isAllWords() && next.holdsNumbers() &&
            row.kinds.size() >= next.kinds.size()) {
            const bool followsGap = row.record->line.value > all[i - 1].record->line.value + 1;
            const bool repeats = std::ranges::any_of(
                all.first(i), [&](const Candidate& above) { return (*above.record)[1] == (*row.record)[1]; });
            if (!next.isSetting() || (followsGap && !repeats)) {
                return all.subspan(i);
            }
        }
        followsSettings |= row.holdsNumbers();
    }
    return all;
}

struct Shape {
    std::size_t width = 0;
    std::vector<std::size_t> numberColumns; ///< Those in which most rows have a number.
};

Shape usualShape(Candidates all)
{
    auto rowsWithNumbers = static_cast<std::size_t>(std::ranges::count_if(all, &Candidate::holdsNumbers));
    const auto first = std::ranges::find_if(all, &Candidate::holdsNumbers);
    if (rowsWithNumbers == 2 && (*first)[0] == CellKind::Word) {
        // Two make no majority, and the first may be a header with a year in it.
        all = Candidates(first + 1, all.end());
        rowsWithNumbers = 1;
    }
    std::map<std::size_t, std::size_t> rowsOfWidth;
    std::map<std::size_t, std::size_t> numbersInColumn;
    for (const Candidate& row : all) {
        if (rowsWithNumbers == 0 ? !row.record->isComment : row.holdsNumbers()) {
            ++rowsOfWidth[row.kinds.size()];
            for (std::size_t i = 0; i < row.kinds.size(); ++i) {
                numbersInColumn[i] += row[i] == CellKind::Number ? 1 : 0;
            }
        }
    }
    Shape shape;
    std::size_t mostRows = 0;
    for (const auto& [width, rows] : rowsOfWidth) {
        if (rows >= mostRows) {
            mostRows = rows;
            shape.width = width;
        }
    }
    for (const auto& [column, numbers] : numbersInColumn) {
        if (2 * numbers > rowsWithNumbers) {
            shape.numberColumns.push_back(column);
        }
    }
    return shape;
}

/// How well a row would do as the header: not at all if it is nothing, and otherwise the greater the better.
using Merit = std::optional<std::tuple<bool, bool, std::size_t>>;

Merit meritAsHeader(const Candidate& row, const Shape& shape, Delimiter delimiter)
{
    const std::size_t columns = shape.numberColumns.size();
    const std::size_t words = row.count(CellKind::Word, shape.numberColumns);
    const std::size_t numbers = row.count(CellKind::Number, shape.numberColumns);
    const bool spansNumbers = columns == 0 || row.record->size() > shape.numberColumns.back();
    const bool mustAlign = row.record->isComment || delimiter == Delimiter::Spaces;
    const bool isWordy = columns == 0 ? !row.has(CellKind::Number) : words > numbers;
    if (!spansNumbers || !isWordy || (mustAlign && row.kinds.size() != shape.width)) {
        return std::nullopt;
    }
    const auto within = std::span(row.kinds).first(std::min(row.kinds.size(), shape.width));
    return std::tuple(!row.record->isComment, numbers == 0,
                      static_cast<std::size_t>(std::ranges::count(within, CellKind::Word)));
}

bool isUnitsRow(const Candidate& row, const Candidate& above)
{
    return above.isAllWords() && !above.record->isComment && above.kinds.size() >= row.kinds.size() &&
           above.record->line.value + 1 == row.record->line.value && !row.has(CellKind::Number) &&
           std::ranges::all_of(row.record->cells(row.kinds.size()), isUnit) &&
           // Under a title, a lone "m" is the heading.
           (std::ranges::count(above.kinds, CellKind::Word) > 1 || isAmong((*row.record)[0].substr(0, 1), {"(", "["}));
}

/// Where the header has to lie above.
std::size_t firstSoundRow(Candidates all, const Shape& shape)
{
    auto row = std::ranges::find_if(all, [&](const Candidate& each) {
        return each.holdsNumbers() && each.count(CellKind::Number, shape.numberColumns) == shape.numberColumns.size();
    });
    if (row == all.end()) {
        row = std::ranges::find_if(all, &Candidate::holdsNumbers);
    }
    if (row == all.end()) {
        // There are no numbers at all, so the first full row will do as the header.
        row = std::ranges::find_if(
            all, [&](const Candidate& each) { return !each.record->isComment && each.kinds.size() == shape.width; });
        row += row == all.end() ? 0 : 1;
    }
    return static_cast<std::size_t>(row - all.begin());
}

} // namespace

TableParts findTable(std::span<const Record> records, Delimiter delimiter, DecimalMark mark)
{
    std::vector<Candidate> candidates;
    for (const Record& record : records) {
        candidates.push_back(classified(record, mark));
    }
    if (records.size() > 1 && isNumberedHeader(records[0]) && !records[1][0].empty()) {
        std::ranges::fill(candidates.front().kinds, CellKind::Word);
    }
    const Candidates all = withoutSettings(candidates);
    const Shape shape = usualShape(all);
    const std::size_t sound = firstSoundRow(all, shape);

    TableParts parts{.usualWidth = shape.width};
    std::size_t top = 0;
    std::size_t firstRow = 0;
    Merit best;
    for (std::size_t i = 0; i < sound; ++i) {
        if (parts.header != nullptr && i == top + 1 && isUnitsRow(all[i], all[top])) {
            parts.units = all[i].record;
            firstRow = i + 1;
        } else if (const Merit merit = meritAsHeader(all[i], shape, delimiter); merit && merit >= best) {
            best = merit;
            parts.header = all[i].record;
            parts.units = nullptr;
            top = i;
            firstRow = i + 1;
        }
    }
    if (parts.header == nullptr) {
        // Only words make a title. A row with a value where the others have theirs is data, if perhaps bad.
        const auto isTitle = [&](const Candidate& row) {
            return row.record->isComment || (row.count(CellKind::Number, shape.numberColumns) == 0 &&
                                             row.count(CellKind::BadValue, shape.numberColumns) == 0);
        };
        top = firstRow = static_cast<std::size_t>(std::ranges::find_if_not(all.first(sound), isTitle) - all.begin());
    }
    parts.title = top == 0 ? nullptr : all[top - 1].record;
    for (const Candidate& row : all.subspan(firstRow)) {
        if (!row.record->isComment) {
            parts.rows.push_back(row.record);
        }
    }
    return parts;
}

} // namespace ulpscope
