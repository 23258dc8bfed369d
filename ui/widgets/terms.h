#pragma once

#include <QString>

#include <string_view>

class QLabel;
class QTextEdit;

namespace ulpscope::ui {

/// A tool tip that says what the terms and build options in a text mean; empty if it has none.
QString termsToolTip(std::string_view text);
/// The text itself as a tool tip, and then the same.
QString explainedToolTip(std::string_view text);
/// A tool tip for the glossary's term of that name.
QString meaningOf(std::string_view term);

/// Whatever the label comes to say, its tool tip explains the terms in it.
void explainTermsIn(QLabel& label);
/// Underlines each term where it first appears, and explains any that the pointer rests on.
void explainTermsIn(QTextEdit& view);

} // namespace ulpscope::ui
