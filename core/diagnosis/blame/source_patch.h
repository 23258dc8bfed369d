#pragma once

#include "core/source/listing/listing.h"
#include "core/source/listing/text_editor.h"

#include <deque>
#include <set>

namespace ulpscope {

/// Edits of the user's own files, made at the places where a listing's expressions are written.
class SourcePatch {
public:
    /// Gives an operand of the operation at work, with the edits inside it.
    using OperandText = std::function<std::string(std::size_t)>;

    explicit SourcePatch(const Listing& listing);

    const Listing& listing() const { return m_listing; }
    bool isCuda() const { return m_listing.source.language == Language::Cuda; }

    /// Each returns false, and changes nothing, if a macro makes the place of several pieces. A place in a macro is
    /// edited once, however often the macro is used.
    bool rewrite(const Operation& operation, const std::vector<const Expression*>& operands,
                 std::function<std::string(const OperandText&)> make);
    bool wrap(const Expression& expression, const std::string& before, const std::string& after);
    bool replace(const std::optional<FileSpan>& place, const std::string& text);
    /// Adds lines before the code that is edited, once.
    void prepend(const std::string& text);

    bool isEmpty() const { return m_edited.empty() && m_start.empty(); }
    std::vector<SourceLine> lines() const { return {m_lines.begin(), m_lines.end()}; }
    KernelSource result() const;

private:
    bool claim(const std::optional<FileSpan>& place, const std::string& purpose);

    const Listing& m_listing;
    std::deque<TextEditor> m_editors;
    std::set<std::tuple<std::size_t, std::size_t, std::size_t, std::string>> m_edited;
    std::set<SourceLine> m_lines;
    std::string m_start;
};

} // namespace ulpscope
