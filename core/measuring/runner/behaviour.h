#pragma once

#include "core/devices/backend/backend.h"

namespace ulpscope {

/// Tries, with no build options, what the device claims about subnormals, fusing, rounding, division and square root.
std::vector<Observation> observeBehaviour(const Device& device, Backend& backend);

} // namespace ulpscope
