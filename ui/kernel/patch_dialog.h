#pragma once

#include "ui/kernel/kernel_session.h"

class QWidget;

namespace ulpscope::ui {

/// Shows a fix's patch, to copy, save or apply. `applied` is called once the draft has it. It returns at once.
void showPatch(QWidget& parent, KernelSession& session, const Blame& blame, const KernelFix& fix,
               const std::function<void()>& applied);

} // namespace ulpscope::ui
