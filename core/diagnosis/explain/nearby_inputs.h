#pragma once

#include "core/records/probe/input_point.h"

namespace ulpscope {

/// The point with one floating input at a time moved by a few units in its last decimal digit, as from 5.2 to 5.3.
/// A whole number is taken for a constant, unless all the inputs are whole numbers.
std::vector<InputPoint> nearbyPoints(const InputPoint& point);

} // namespace ulpscope
