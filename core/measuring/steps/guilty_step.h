#pragma once

#include "core/records/run/run.h"

namespace ulpscope {

/// Makes a compound formula's cell `violates` if there is proof at one of its worst inputs: a step that, run as a
/// kernel of its own, breaks its limit and accounts for the cell's bits. Only a result beyond the limits of all the
/// steps together is run again. Throws Cancelled.
void seekGuiltyStep(Cell& cell, const Plan& plan, const Device& device, const std::stop_token& stop);

} // namespace ulpscope
