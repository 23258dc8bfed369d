#pragma once

#include "core/measuring/steps/references.h"

namespace ulpscope {

/// Where and why IEEE arithmetic itself parts from what was meant.
struct HazardSurvey {
    std::vector<HazardFound> hazards;     ///< One of each kind, the gravest first.
    std::map<NodeId, std::string> losses; ///< A sentence for each step at which accuracy is lost.

    static HazardSurvey of(const Stepper& stepper, const NodeReferences& references);
    bool has(Hazard hazard) const;
};

/// Whether a literal without its f makes a formula of a narrower type calculate in double.
bool hasDoubleLiteral(const Formula& formula);
/// Whether it looks out for NaN or infinity, which finite math lets a compiler assume away.
bool testsForNonFinite(const Formula& formula);

} // namespace ulpscope
