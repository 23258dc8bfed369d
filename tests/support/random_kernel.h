#pragma once

#include "core/records/probe/random.h"

#include <string>
#include <vector>

namespace ulpscope::testing {

/// An OpenCL kernel `mixed(global const float* x, global float* out)` with loops, branches, helpers and vectors. Each
/// work-item reads four elements of `x`, which must lie between 0.5 and 2, and writes one of `out`. All its values stay
/// in that range, and no branch depends on a rounded value.
struct RandomKernel {
    std::vector<std::string> lines; ///< One statement each.
    /// The numbers, from 1, of the lines `NAME = EXPRESSION;` that set a float. Each is reached by about half of the
    /// work-items or more, and its value reaches their outputs.
    std::vector<unsigned> assignments;

    std::string text() const;
};

enum class KernelFunctions : std::uint8_t {
    CorrectlyRounded, ///< So that every strict device gives the same bits.
    Any,              ///< Also `exp`, `sin` and the like.
};

/// With the default number of statements it has about 30 lines.
RandomKernel randomKernel(Random& random, KernelFunctions functions = KernelFunctions::Any, unsigned statements = 16);

} // namespace ulpscope::testing
