#include "core/backend/results.h"

#include <algorithm>

namespace ulpscope {

Results mergeResults(Results first, const Results& second, std::span<const std::size_t> order)
{
    for (const std::size_t sample : second.unwritten) {
        first.unwritten.push_back(rowCount(first.values) + sample);
    }
    appendRows(first.values, second.values);
    Results merged{selectRows(first.values, order)};
    for (std::size_t sample = 0; sample < order.size(); ++sample) {
        if (std::ranges::binary_search(first.unwritten, order[sample])) {
            merged.unwritten.push_back(sample);
        }
    }
    return merged;
}

} // namespace ulpscope
