#include "core/measuring/import/python_literal.h"

#include <algorithm>

namespace ulpscope {
namespace {

constexpr int maxDepth = 32;

void skipAny(std::string_view& text, std::string_view letters)
{
    text.remove_prefix(std::min(text.find_first_not_of(letters), text.size()));
}

std::optional<PythonLiteral> takeString(std::string_view& text)
{
    PythonLiteral string{.kind = PythonLiteral::Kind::String};
    for (std::size_t i = 1; i < text.size(); ++i) {
        if (text[i] == text.front()) {
            text.remove_prefix(i + 1);
            return string;
        }
        i += text[i] == '\\' && i + 1 < text.size() ? 1 : 0;
        string.text += text[i];
    }
    return std::nullopt;
}

std::optional<PythonLiteral> takeLiteral(std::string_view& text, int depth)
{
    skipAny(text, " \n");
    if (text.empty() || depth > maxDepth) {
        return std::nullopt;
    }
    if (text.front() == '\'' || text.front() == '"') {
        return takeString(text);
    }
    const std::size_t bracket = std::string_view("([{").find(text.front());
    if (bracket == std::string_view::npos) {
        const std::string_view word = text.substr(0, text.find_first_of(" \n,:)]}"));
        text.remove_prefix(word.size());
        return word.empty() ? std::nullopt : std::optional(PythonLiteral{.text = std::string(word)});
    }
    PythonLiteral sequence{.kind = PythonLiteral::Kind::Sequence};
    text.remove_prefix(1);
    for (skipAny(text, " \n"); !text.starts_with(")]}"[bracket]); skipAny(text, " \n,:")) {
        std::optional<PythonLiteral> item = takeLiteral(text, depth + 1);
        if (!item) {
            return std::nullopt;
        }
        sequence.items.push_back(std::move(*item));
    }
    text.remove_prefix(1);
    return sequence;
}

} // namespace

const PythonLiteral* PythonLiteral::find(std::string_view key) const
{
    for (std::size_t i = 0; i + 1 < items.size(); i += 2) {
        if (items[i].text == key) {
            return &items[i + 1];
        }
    }
    return nullptr;
}

std::optional<PythonLiteral> parsePythonLiteral(std::string_view text)
{
    return takeLiteral(text, 0);
}

} // namespace ulpscope
