#pragma once

#include "ui/state/comparison.h"

#include <QToolButton>

namespace ulpscope::ui {

/// Its menu changes how the edited code is read: the function, the output, inferred types, macros and folders.
QToolButton* readingButton(Comparison& comparison);

} // namespace ulpscope::ui
