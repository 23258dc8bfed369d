#pragma once

#include "core/devices/backend/launch_layout.h"

namespace ulpscope {

/// The arguments of an image probe's kernel, with at least `leastTexels` in its image.
std::unique_ptr<LaunchLayout> imageLayout(const Formula& formula, std::size_t samples, std::size_t leastTexels);

} // namespace ulpscope
