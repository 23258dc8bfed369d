#include "core/source/listing/text_editor.h"

namespace ulpscope {

void TextEditor::replace(SourceSpan span, std::function<std::string(const Inner&)> make)
{
    m_edits[{span.begin, span.end > span.begin, -static_cast<std::ptrdiff_t>(span.end), m_edits.size()}] = {
        span, std::move(make)};
}

void TextEditor::replace(SourceSpan span, std::string text)
{
    replace(span, [text = std::move(text)](const Inner&) { return text; });
}

void TextEditor::wrap(SourceSpan span, std::string before, std::string after)
{
    replace(span, [span, before = std::move(before), after = std::move(after)](const Inner& inner) {
        return before + inner(span) + after;
    });
}

std::string TextEditor::result() const
{
    return render({0, m_text.size()}, m_edits.begin());
}

std::string TextEditor::render(SourceSpan span, Edits::const_iterator first) const
{
    if (first != m_edits.end() && first->second.span.begin < span.begin) {
        first = m_edits.lower_bound({span.begin, false, PTRDIFF_MIN, 0});
    }
    std::string text;
    std::size_t done = span.begin;
    for (auto edit = first; edit != m_edits.end() && edit->second.span.begin < span.end; ++edit) {
        const auto& [edited, make] = edit->second;
        if (edited.begin >= done && edited.end <= span.end) {
            text += m_text.substr(done, edited.begin - done);
            text += make([&](SourceSpan part) { return render(part, std::next(edit)); });
            done = edited.end;
        }
    }
    return text += m_text.substr(done, span.end - done);
}

} // namespace ulpscope
