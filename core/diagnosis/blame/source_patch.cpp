#include "core/diagnosis/blame/source_patch.h"

#include "core/basics/base/text.h"

#include <algorithm>
#include <regex>

namespace ulpscope {
namespace {

/// After a licence or a heading, but before a comment that belongs to the code below it.
std::size_t startOfCode(const std::string& text)
{
    std::size_t start = text.starts_with("\xef\xbb\xbf") ? 3 : 0;
    for (std::size_t at = start; text.compare(at, 2, "//") == 0 || text.compare(at, 2, "/*") == 0;) {
        const std::size_t end = text.find('\n', text[at + 1] == '*' ? text.find("*/", at) : at);
        at = end == std::string::npos ? end : text.find_first_not_of(" \t\r\n", end);
        if (at == std::string::npos) {
            break;
        }
        if (const std::size_t blank = text.rfind('\n', at);
            blank > end && text[text.find_last_not_of(" \t\r", end - 1)] != ';') {
            start = blank + 1;
        }
    }
    return start;
}

/// Where a header may define a function although it is included twice.
std::size_t endOfGuard(const std::string& text)
{
    const std::size_t start = startOfCode(text);
    static const std::regex guard(R"(\s*#\s*(pragma\s+once|ifndef\s+(\w+)\s*#\s*define\s+\2\b)[^\n]*\n(\r?\n)?)");
    constexpr std::size_t mostSearched = 4096;
    const std::string head = text.substr(start, mostSearched);
    std::smatch found;
    return start + (std::regex_search(head, found, guard) ? found.position() + found.length() : 0);
}

} // namespace

SourcePatch::SourcePatch(const Listing& listing) : m_listing(listing)
{
    for (const SourceFile& file : listing.source.files) {
        m_editors.emplace_back(file.text);
    }
}

bool SourcePatch::claim(const std::optional<FileSpan>& place, const std::string& purpose)
{
    if (!place || !m_edited.emplace(place->file, place->span.begin, place->span.end, purpose).second) {
        return false;
    }
    const SourceFile& file = m_listing.source.files[place->file];
    m_lines.insert(
        {file.path, static_cast<unsigned>(
                        1 + std::ranges::count(std::string_view(file.text).substr(0, place->span.begin), '\n'))});
    return true;
}

bool SourcePatch::rewrite(const Operation& operation, const std::vector<const Expression*>& operands,
                          std::function<std::string(const OperandText&)> make)
{
    const std::optional<FileSpan>& whole = operation.whole.written;
    std::vector<SourceSpan> spans;
    for (const Expression* operand : operands) {
        const std::optional<FileSpan>& part = operand->written;
        if (!whole || !part || part->file != whole->file || part->span.begin < whole->span.begin ||
            part->span.end > whole->span.end) {
            return false;
        }
        spans.push_back(part->span);
    }
    if (claim(whole, "")) {
        m_editors[whole->file].replace(whole->span, [spans, make = std::move(make)](const TextEditor::Inner& inner) {
            return make([&](std::size_t operand) { return inner(spans.at(operand)); });
        });
    }
    return whole.has_value();
}

bool SourcePatch::wrap(const Expression& expression, const std::string& before, const std::string& after)
{
    if (claim(expression.written, before)) {
        m_editors[expression.written->file].wrap(expression.written->span, before, after);
    }
    return expression.written.has_value();
}

bool SourcePatch::replace(const std::optional<FileSpan>& place, const std::string& text)
{
    if (claim(place, "")) {
        m_editors[place->file].replace(place->span, text);
    }
    return place.has_value();
}

void SourcePatch::prepend(const std::string& text)
{
    m_start += m_start.find(text) == std::string::npos ? text : "";
}

KernelSource SourcePatch::result() const
{
    KernelSource source = m_listing.source;
    for (std::size_t i = 0; i < m_editors.size(); ++i) {
        source.files[i].text = m_editors[i].result();
    }
    // If only included files change, the first file stays as it is: a recorded program may have none to patch.
    const std::size_t edited = m_edited.empty() ? 0 : std::get<0>(*m_edited.begin());
    const bool staysInOne = m_edited.empty() || edited == std::get<0>(*m_edited.rbegin());
    const std::size_t place = staysInOne && m_start.find("FP_CONTRACT") == std::string::npos ? edited : 0;
    std::string& text = source.files[place].text;
    if (!m_start.empty()) {
        text.insert(place == 0 ? startOfCode(text) : endOfGuard(text),
                    join(split(m_start + "\n", '\n'), text.find("\r\n") == std::string::npos ? "\n" : "\r\n"));
    }
    return source;
}

} // namespace ulpscope
