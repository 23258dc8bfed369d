#include "core/results/document/document.h"

#include "core/basics/base/text.h"

#include <algorithm>

namespace ulpscope {
namespace {

std::size_t letterCount(const std::string& utf8)
{
    return std::ranges::count_if(utf8, [](char byte) { return (byte & 0xc0) != 0x80; });
}

std::string plainLine(const Document::Fields& fields, std::string_view separator)
{
    std::vector<std::string> texts;
    for (const Document::Field& field : fields) {
        if (!field.link && !field.text.empty()) {
            texts.push_back(field.text);
        }
    }
    return texts.empty() ? "" : join(texts, separator) + "\n";
}

struct TextWriter {
    std::string operator()(const Document::Banner&) const { return {}; }
    std::string operator()(const Document::Figure&) const { return {}; }
    std::string operator()(const Document::Heading& heading) const { return "\n" + heading.text + "\n"; }
    std::string operator()(const Document::Listing& listing) const { return listing.text + "\n"; }
    std::string operator()(const Document::Paragraph& paragraph) const
    {
        const std::string line = plainLine(paragraph.fields, " ");
        return line.empty() ? line : "  " + line;
    }

    std::string operator()(const Document::Grid& whole) const
    {
        const Document::Grid grid = whole.withoutLinks();
        TextRows rows{grid.headings};
        for (const Document::TableRow& row : grid.rows) {
            std::ranges::transform(row.fields, std::back_inserter(rows.emplace_back()),
                                   [](const Document::Field& field) { return join(words(field.text), " "); });
        }
        std::vector<std::size_t> widths(grid.headings.size());
        for (const auto& row : rows) {
            std::ranges::transform(row, widths, widths.begin(), [](const std::string& text, std::size_t width) {
                return std::max(width, letterCount(text));
            });
        }
        std::string text;
        for (const auto& row : rows) {
            std::string line;
            for (std::size_t i = 0; i < row.size(); ++i) {
                line += "  " + row[i] + std::string(widths[i] - letterCount(row[i]), ' ');
            }
            line.erase(line.find_last_not_of(' ') + 1);
            text += line.empty() ? line : line + "\n";
        }
        return text;
    }
};

} // namespace

std::string textOf(const Document& document)
{
    std::string text;
    std::string conclusions;
    for (const Document::Block& block : document.blocks()) {
        text += std::visit(TextWriter(), block);
        if (const auto* banner = std::get_if<Document::Banner>(&block)) {
            conclusions += plainLine(banner->paragraphs, "\n");
        }
    }
    text += conclusions.empty() ? "" : "\n" + conclusions;
    return text.substr(text.starts_with('\n') ? 1 : 0);
}

} // namespace ulpscope
