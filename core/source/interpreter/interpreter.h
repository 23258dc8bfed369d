#pragma once

#include "core/source/interpretation/interpretation.h"
#include "core/source/interpreter/program.h"

namespace ulpscope::interpreter {

/// Throws InputError if the launch does not fit the kernel.
Interpretation runProgram(const Program& program, const InterpretationRequest& request);

} // namespace ulpscope::interpreter
