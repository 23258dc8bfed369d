#pragma once

#include "core/measuring/runner/own_formula.h"

namespace ulpscope::ui {

/// The formulas that are kept between starts, as docs/window.md describes them. They are kept as typed, so that one
/// which does not parse is not lost.
std::vector<OwnFormula> storedFormulas();
/// Stores them in place of `earlier`. Any others that are stored are another window's, and stay.
void storeFormulas(std::vector<OwnFormula> formulas, const std::vector<OwnFormula>& earlier);

} // namespace ulpscope::ui
