#include "core/basics/number/matching_rows.h"

namespace ulpscope {

std::vector<std::pair<std::size_t, std::size_t>> commonRows(const Table& first, const Table& second)
{
    std::vector<std::pair<std::size_t, std::size_t>> pairs;
    for (std::size_t i = 0, j = 0; i < rowCount(first) && j < rowCount(second);) {
        const auto order = compareRows(first, i, second, j);
        if (std::is_eq(order)) {
            pairs.emplace_back(i, j);
        }
        i += std::is_lteq(order) ? 1 : 0;
        j += std::is_gteq(order) ? 1 : 0;
    }
    return pairs;
}

MergedRows mergeRows(Table first, const Table& second)
{
    appendRows(first, second);
    std::vector<std::size_t> order = distinctRowsInOrder(first);
    return {selectRows(first, order), std::move(order)};
}

} // namespace ulpscope
