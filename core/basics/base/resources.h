#pragma once

#include <map>
#include <string>
#include <string_view>
#include <vector>

namespace ulpscope {

std::string_view programVersion();

/// A text file compiled into the program, by its path in the source tree.
std::string_view resourceText(std::string_view path);

/// A row of a table, by column heading.
using ResourceRow = std::map<std::string, std::string>;

/// Tab-separated text under a row of headings. Lines that start with # are comments.
std::vector<ResourceRow> parseTable(std::string_view text);
/// A table of `resources/catalogue`.
std::vector<ResourceRow> catalogueTable(std::string_view name);

} // namespace ulpscope
