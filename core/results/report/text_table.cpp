#include "core/results/report/text_table.h"

#include <fmt/format.h>

#include <algorithm>

namespace ulpscope {
namespace {

std::size_t letterCount(const std::string& utf8)
{
    return std::ranges::count_if(utf8, [](char byte) { return (byte & 0xc0) != 0x80; });
}

} // namespace

std::string aligned(const TextRows& rows, std::string_view indent)
{
    std::vector<std::size_t> widths;
    for (const auto& row : rows) {
        widths.resize(std::max(widths.size(), row.size()));
        for (std::size_t i = 0; i < row.size(); ++i) {
            widths[i] = std::max(widths[i], letterCount(row[i]));
        }
    }
    std::string text;
    for (const auto& row : rows) {
        std::string line;
        for (std::size_t i = 0; i < row.size(); ++i) {
            line += fmt::format("{:{}}  ", row[i], widths[i]);
        }
        text += fmt::format("{}{}\n", indent, line.substr(0, line.find_last_not_of(' ') + 1));
    }
    return text;
}

} // namespace ulpscope
