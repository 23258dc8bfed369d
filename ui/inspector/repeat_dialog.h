#pragma once

#include "core/diagnosis/explain/drift.h"

class QWidget;

namespace ulpscope::ui {

/// Asks which inputs take the result, and how often. It returns at once.
void askToRepeat(QWidget& parent, DriftQuestion question, const std::function<void(const DriftQuestion&)>& use);

} // namespace ulpscope::ui
