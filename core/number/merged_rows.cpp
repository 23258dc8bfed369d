#include "core/number/merged_rows.h"

namespace ulpscope {

MergedRows mergeRows(Table first, const Table& second)
{
    appendRows(first, second);
    std::vector<std::size_t> order = distinctRowsInOrder(first);
    return {selectRows(first, order), std::move(order)};
}

} // namespace ulpscope
