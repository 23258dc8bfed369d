#pragma once

#include "core/math/formula/formula.h"

namespace ulpscope {

/// Why CUDA cannot run the formula, or nothing if it can. What it lacks is not imitated.
std::optional<std::string> missingFromCuda(const Formula& formula, Width width);

/// As openClKernel, for a formula that CUDA can run. It needs kernels/probe/preamble.cu before it.
std::string cudaKernel(std::string_view name, const Formula& formula);

} // namespace ulpscope
