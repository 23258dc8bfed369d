#pragma once

#include "core/source/interpretation/interpretation.h"

namespace ulpscope::interpreter {

/// Has clang compile the first request's text without optimising, and interprets each request's launch of it.
/// Throws CompileError or InputError.
std::vector<Interpretation> compileAndRun(const std::vector<InterpretationRequest>& requests);

} // namespace ulpscope::interpreter
