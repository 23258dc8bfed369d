#pragma once

#include "core/records/run/device.h"

namespace ulpscope {

/// In texels. The kernels have it as a constant, since a division by a variable would outweigh the read.
inline constexpr std::size_t imageWidth = 1024;

/// The kernel that is measured, which is also fit to copy. Empty if the API has none.
std::string imageKernel(std::string_view name, const ImageAccess& access, Api api);

} // namespace ulpscope
