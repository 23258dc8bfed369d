#pragma once

#include "core/analysis/own_formula.h"

namespace ulpscope::ui {

/// The formulas that are kept between starts, as docs/window.md describes them. They are kept as typed, so that one
/// which does not parse is not lost.
std::vector<OwnFormula> storedFormulas();
void storeFormulas(const std::vector<OwnFormula>& formulas);

} // namespace ulpscope::ui
