#pragma once

#include "core/source/interpreter/program.h"

namespace llvm {
class Function;
}

namespace ulpscope::interpreter {

/// Turns a kernel's unoptimised IR, which it changes, into scalar instructions. What the interpreter lacks becomes an
/// instruction that says so if it is ever reached. Throws Obstacle.
Program decode(llvm::Function& kernel, Language language);

} // namespace ulpscope::interpreter
