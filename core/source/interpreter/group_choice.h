#pragma once

#include "core/source/interpreter/machine.h"

namespace ulpscope::interpreter {

/// Runs every group in order if the step limit allows. Otherwise it runs the first, those that write the request's
/// places, the corners, and then as many others as it can. Returns how many were run to their end.
std::uint64_t runChosenGroups(Machine& machine, const InterpretationRequest& request);

} // namespace ulpscope::interpreter
