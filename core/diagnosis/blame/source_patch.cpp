#include "core/diagnosis/blame/source_patch.h"

#include "core/basics/base/text.h"

#include <algorithm>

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

} // namespace

SourcePatch::SourcePatch(const Listing& listing) : m_listing(listing)
{
    for (const SourceFile& file : listing.source.files) {
        m_editors.emplace_back(file.text);
    }
}

bool SourcePatch::claim(const std::optional<FileSpan>& place, const SourceLine& line, const std::string& purpose)
{
    if (!place || !m_edited.emplace(place->file, place->span.begin, place->span.end, purpose).second) {
        return false;
    }
    if (line.line > 0) {
        m_lines.insert(line);
    }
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
    if (claim(whole, operation.line, "")) {
        m_editors[whole->file].replace(whole->span, [spans, make = std::move(make)](const TextEditor::Inner& inner) {
            return make([&](std::size_t operand) { return inner(spans.at(operand)); });
        });
    }
    return whole.has_value();
}

bool SourcePatch::wrap(const Expression& expression, const SourceLine& line, const std::string& before,
                       const std::string& after)
{
    if (claim(expression.written, line, before)) {
        m_editors[expression.written->file].wrap(expression.written->span, before, after);
    }
    return expression.written.has_value();
}

bool SourcePatch::replace(const std::optional<FileSpan>& place, const SourceLine& line, const std::string& text)
{
    if (claim(place, line, "")) {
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
    std::string& first = source.files.front().text;
    if (!m_start.empty()) {
        first.insert(startOfCode(first),
                     join(split(m_start + "\n", '\n'), first.find("\r\n") == std::string::npos ? "\n" : "\r\n"));
    }
    return source;
}

} // namespace ulpscope
