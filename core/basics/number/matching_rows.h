#pragma once

#include "core/basics/number/column.h"

namespace ulpscope {

/// The indices of the rows that two ascending tables have in common.
std::vector<std::pair<std::size_t, std::size_t>> commonRows(const Table& first, const Table& second);

/// The distinct rows of two tables, in ascending order. Of equal rows, the first table's is kept.
struct MergedRows {
    Table rows;
    /// Where each came from, counting through the first table and then the second. `mergeResults` takes it.
    std::vector<std::size_t> order;
};

MergedRows mergeRows(Table first, const Table& second);

} // namespace ulpscope
