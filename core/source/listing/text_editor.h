#pragma once

#include "core/math/formula/formula.h"

#include <functional>
#include <map>

namespace ulpscope {

/// Edits of a text that may lie inside one another, as expressions do. They may not overlap otherwise. Of two with the
/// same span, the one that was made first is the outer.
class TextEditor {
public:
    /// Gives a span with the edits that lie inside the one at work.
    using Inner = std::function<std::string(SourceSpan)>;

    explicit TextEditor(std::string_view text) : m_text(text) {}

    void replace(SourceSpan span, std::function<std::string(const Inner&)> make);
    void replace(SourceSpan span, std::string text);
    void wrap(SourceSpan span, std::string before, std::string after);

    std::string result() const;

private:
    struct Edit {
        SourceSpan span;
        std::function<std::string(const Inner&)> make;
    };
    /// Outer edits come first: by start, then the longer, then the earlier. Insertions precede all at their place.
    using Rank = std::tuple<std::size_t, bool, std::ptrdiff_t, std::size_t>;
    using Edits = std::map<Rank, Edit>;

    std::string render(SourceSpan span, Edits::const_iterator first) const;

    std::string_view m_text;
    Edits m_edits;
};

} // namespace ulpscope
