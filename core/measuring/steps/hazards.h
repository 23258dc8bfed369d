#pragma once

#include "core/measuring/steps/references.h"

namespace ulpscope {

/// Where and why IEEE arithmetic itself differs from the intended value.
struct HazardSurvey {
    std::vector<HazardFound> hazards; ///< One of each kind, the gravest first.
    std::map<NodeId, StepLoss> losses;

    static HazardSurvey of(const Stepper& stepper, const NodeReferences& references);
    bool has(Hazard hazard) const;
};

/// Whether a literal without its f makes a formula of a narrower type calculate in double.
bool hasDoubleLiteral(const Formula& formula);
/// Whether it looks out for NaN or infinity, which finite math lets a compiler assume away.
bool testsForNonFinite(const Formula& formula);

} // namespace ulpscope
