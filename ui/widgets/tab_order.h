#pragma once

class QWidget;

namespace ulpscope::ui {

/// Gives the focus to the next control of a window, or the one before, as they are laid out. Qt's own order is that in
/// which they were made, and fields that come and go with a formula would end up last.
/// Returns false if the window has no control.
bool moveFocus(QWidget& window, bool forwards);

} // namespace ulpscope::ui
