#pragma once

#include <string>
#include <vector>

namespace ulpscope {

using TextRows = std::vector<std::vector<std::string>>;

/// In columns, a line for each row.
std::string aligned(const TextRows& rows, std::string_view indent = "");

} // namespace ulpscope
