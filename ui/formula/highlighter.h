#pragma once

#include <QSyntaxHighlighter>

namespace ulpscope::ui {

/// Colours a formula's functions, constants, types, numbers and comments. What stays plain is an input or a variable.
class Highlighter : public QSyntaxHighlighter {
public:
    using QSyntaxHighlighter::QSyntaxHighlighter;

protected:
    void highlightBlock(const QString& text) override;
};

} // namespace ulpscope::ui
