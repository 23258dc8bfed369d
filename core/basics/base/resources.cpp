#include "core/basics/base/resources.h"

#include "core/basics/base/text.h"

namespace ulpscope {

std::string_view programVersion()
{
    return ULPSCOPE_VERSION;
}

std::string_view resourceText(std::string_view path)
{
    static const std::map<std::string_view, std::string_view> files{
#include "files.inc"
    };
    return files.at(path);
}

std::vector<ResourceRow> parseTable(std::string_view text)
{
    std::vector<std::string> headings;
    std::vector<ResourceRow> rows;
    for (const std::string& line : split(text, '\n')) {
        if (line.empty() || line.starts_with('#')) {
            continue;
        }
        std::vector<std::string> fields = split(line, '\t');
        if (headings.empty()) {
            headings = std::move(fields);
            continue;
        }
        fields.resize(headings.size());
        ResourceRow& row = rows.emplace_back();
        for (std::size_t i = 0; i < headings.size(); ++i) {
            row[headings[i]] = fields[i];
        }
    }
    return rows;
}

std::vector<ResourceRow> catalogueTable(std::string_view name)
{
    return parseTable(resourceText("resources/catalogue/" + std::string(name)));
}

} // namespace ulpscope
