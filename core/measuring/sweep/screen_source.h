#pragma once

#include "core/measuring/sweep/screening.h"

namespace ulpscope {

/// How many work-items sum up a part of a bin, and how many results a part has.
inline constexpr std::uint64_t screenGroupSize = 64;
inline constexpr std::uint64_t screenPartSize = SweepDomain::smallestBin;

/// The OpenCL program with the kernels `screen`, `merge` and `audit` of kernels/sweep/screen.cl.
std::string screenSource(const ScreenTask& task, Api api);

} // namespace ulpscope
