#pragma once

#include "core/measuring/steps/references.h"

namespace ulpscope {

/// Throws InputError unless the text is one number for every lane, or one for each.
void checkObserved(const std::string& text, const InputPoint& point);

/// What can account for a number that a person saw: a device that keeps to OpenCL's limits, one that was measured, a
/// model of other arithmetic, or the options that were asked about. `explanation` is that of the stepper's point.
ObservedValue explainObserved(const std::string& text, const Stepper& stepper, const NodeReferences& references,
                              const Explanation& explanation);

} // namespace ulpscope
