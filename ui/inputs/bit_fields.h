#pragma once

#include "core/results/inspection/drill_down.h"

#include <QString>

class QPalette;

namespace ulpscope::ui {

/// The bits in which one output's results differ: between the traces, or from IEEE where there is only one.
Bits differingBits(const InputRow& row, std::size_t output, bool comparesPayloads = false);

/// One input as HTML: every value in decimal, in hex, and as sign, exponent and fraction with differing bits marked.
QString bitFieldsHtml(const DrillDown& list, const InputRow& row, const QPalette& palette);

} // namespace ulpscope::ui
