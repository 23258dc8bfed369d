#pragma once

#include "core/devices/backend/launch_layout.h"

namespace ulpscope {

/// A buffer for each input and output of a formula.
std::unique_ptr<LaunchLayout> bufferLayout(const Kernel& kernel, LaneLayout lanes, std::size_t samples);

} // namespace ulpscope
