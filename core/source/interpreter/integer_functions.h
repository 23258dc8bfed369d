#pragma once

#include "core/source/interpreter/program.h"

namespace ulpscope::interpreter {

/// Takes and gives bits that are zero-extended from the type's width.
std::uint64_t applyIntegerFunction(IntegerFunction function, ScalarType type, std::uint64_t first, std::uint64_t second,
                                   std::uint64_t third);

} // namespace ulpscope::interpreter
