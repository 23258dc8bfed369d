#pragma once

#include "core/measuring/steps/cause.h"

namespace ulpscope {

struct Judgement {
    Verdict verdict = Verdict::Unspecified;
    std::string reason;
    std::optional<StepEvidence> guiltyStep;
};

/// The specification's view of one result. A compound formula conforms if the limits of its steps allow the result. It
/// violates only if one step, run alone, breaks its own limit and accounts for the very bits.
Judgement judgeResult(const Stepper& stepper, const Device& device, const OptionSet& options, const Results& results,
                      const Diagnosis& diagnosis);

/// Whether the specification binds a compound formula here, and the limits of its steps cannot give this result.
bool exceedsStepLimits(const Stepper& stepper, const Device& device, const OptionSet& options, std::size_t lane,
                       Scalar result);

} // namespace ulpscope
