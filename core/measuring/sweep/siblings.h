#pragma once

#include "core/records/run/run.h"

namespace ulpscope {

/// Sweeps and searches keep different inputs. So that a saved run can show each device where another is at its worst,
/// this adds the cell's results at the worst inputs of the probe's other cells. Nothing, if there are none to add.
std::optional<Cell> withSiblingsWorstInputs(const Plan& plan, const Cell& cell, std::span<const Cell> all,
                                            Backend& backend);

} // namespace ulpscope
