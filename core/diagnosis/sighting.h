#pragma once

#include "core/diagnosis/references.h"

namespace ulpscope {

/// Throws InputError unless the text is one number for every lane, or one for each.
void checkSighting(const std::string& text, const InputPoint& point);

/// Whether rounding can account for a number that a person saw: whether some device that keeps to OpenCL's limits could
/// give it, or one that was measured did.
Sighting weighSighting(const std::string& text, const Stepper& stepper, const NodeReferences& references,
                       const std::vector<DeviceAnswer>& answers);

} // namespace ulpscope
