#pragma once

#include "core/math/formula/formula.h"

#include <Qsci/qsciscintilla.h>

namespace ulpscope::ui {

/// Edits OpenCL C or CUDA, with line numbers, highlighting, completion and errors in place.
class Editor : public QsciScintilla {
    Q_OBJECT

public:
    Editor(const QString& name, const QString& purpose);

    std::string code() const { return text().toStdString(); }
    /// As one step that can be undone.
    void replaceCode(const std::string& code);
    void replaceSpan(SourceSpan span, const std::string& replacement);
    void markError(SourceSpan span, const QString& message);
    void clearError();

protected:
    /// Tab leaves the editor, so that the keyboard is never trapped in it.
    bool focusNextPrevChild(bool next) override
    {
        return QAbstractScrollArea::focusNextPrevChild(next); // NOLINT(bugprone-parent-virtual-call)
    }
    void dragEnterEvent(QDragEnterEvent* event) override;

private:
    void restyle();

    int m_errorIndicator;
};

} // namespace ulpscope::ui
