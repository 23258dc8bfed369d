#pragma once

#include "core/diagnosis/explain/point_rewrites.h"
#include "core/measuring/steps/hazards.h"
#include "core/measuring/steps/trial.h"

namespace ulpscope {

/// Runs every remedy that fits, on the answer's device. A rewritten formula is better if it comes much closer to the
/// intended value; other options are better if they come closer to IEEE's bits.
std::vector<TriedRemedy> tryRemedies(const Stepper& stepper, const NodeReferences& references,
                                     const HazardSurvey& hazards, const PointRewrites& rewrites, Trials& trials,
                                     const DeviceAnswer& answer);

} // namespace ulpscope
