#include "core/diagnosis/blame/source_patch.h"

#include "core/basics/base/text.h"

#include <dtl/dtl.hpp>
#include <fmt/core.h>

#include <algorithm>
#include <sstream>

namespace ulpscope {
namespace {

constexpr std::string_view noNewline = "\n\\ No newline at end of file";

/// A last line without its end differs from the same line with one, and a diff says so after it.
std::vector<std::string> linesToCompare(const std::string& text)
{
    std::vector<std::string> lines = split(text, '\n');
    lines.back() += noNewline;
    if (lines.back() == noNewline) {
        lines.pop_back();
    }
    return lines;
}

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

void applyHunks(std::string& text, std::span<const std::string> hunks, const std::string& path)
{
    const std::vector<std::string> old = linesToCompare(text);
    std::vector<std::string> patched;
    std::size_t next = 0;
    for (std::size_t i = 0; i < hunks.size(); ++i) {
        const bool endsFile = i + 1 < hunks.size() && hunks[i + 1].starts_with('\\');
        const std::string line =
            hunks[i].substr(std::min<std::size_t>(1, hunks[i].size())) + std::string(endsFile ? noNewline : "");
        if (hunks[i].starts_with("@@ -")) {
            for (const std::size_t first = std::strtoul(hunks[i].c_str() + 4, nullptr, 10);
                 next + 1 < first && next < old.size();) {
                patched.push_back(old[next++]);
            }
        } else if ((hunks[i].starts_with(' ') || hunks[i].starts_with('-')) &&
                   (next >= old.size() || old[next++] != line)) {
            throw InputError(fmt::format("The patch does not apply: {} has changed since it was made.", path));
        }
        if (hunks[i].starts_with(' ') || hunks[i].starts_with('+')) {
            patched.push_back(line);
        }
    }
    patched.insert(patched.end(), old.begin() + static_cast<std::ptrdiff_t>(next), old.end());
    text = join(patched, "\n");
    text = text.ends_with(noNewline) ? text.substr(0, text.size() - noNewline.size()) : text + "\n";
}

/// A tab after the name tells `patch` that any space belongs to it.
std::string headingOf(const std::string& path)
{
    return fmt::format("--- {0}{1}\n+++ {0}{1}\n", path, path.find(' ') == std::string::npos ? "" : "\t");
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

std::string unifiedDiff(const KernelSource& before, const KernelSource& after)
{
    std::ostringstream patch;
    for (std::size_t i = 0; i < before.files.size(); ++i) {
        if (before.files[i] != after.files[i]) {
            dtl::Diff<std::string> diff(linesToCompare(before.files[i].text), linesToCompare(after.files[i].text));
            diff.compose();
            diff.composeUnifiedHunks();
            patch << headingOf(before.files[i].path);
            diff.printUnifiedFormat(patch);
        }
    }
    return patch.str();
}

KernelSource withPatch(KernelSource source, const std::string& patch)
{
    for (SourceFile& file : source.files) {
        const std::string heading = "\n" + headingOf(file.path);
        if (const std::size_t start = ("\n" + patch).find(heading); start != std::string::npos) {
            std::vector<std::string> hunks = split(patch.substr(start + heading.size() - 1), '\n');
            hunks.erase(std::ranges::adjacent_find(hunks,
                                                   [](const std::string& one, const std::string& next) {
                                                       return one.starts_with("--- ") && next.starts_with("+++ ");
                                                   }),
                        hunks.end());
            applyHunks(file.text, hunks, file.path);
        }
    }
    return source;
}

} // namespace ulpscope
