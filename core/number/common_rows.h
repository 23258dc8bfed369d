#pragma once

#include "core/number/column.h"

namespace ulpscope {

/// The indices of the rows that two ascending tables have in common.
std::vector<std::pair<std::size_t, std::size_t>> commonRows(const Table& first, const Table& second);

} // namespace ulpscope
