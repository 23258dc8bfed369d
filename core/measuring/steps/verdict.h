#pragma once

#include "core/math/spec/rules.h"
#include "core/measuring/steps/cause.h"

namespace ulpscope {

struct Judgement {
    Verdict verdict = Verdict::Unspecified;
    VerdictBasis basis;
};

/// One operation at one input, as a sweep would judge it.
struct OperationJudgement {
    Figures figures;
    Limit limit; ///< Only if it conforms.
    bool differsByFlushing = false;
};

OperationJudgement judgeOperation(const JudgedOperation& operation, const Claims& claims, const OptionSet& options);

/// The specification's view of one result. A compound formula conforms if the limits of its steps allow the result. It
/// violates only if one step, run alone, breaks its own limit and accounts for the result bit for bit.
Judgement judgeResult(const Stepper& stepper, const Device& device, const OptionSet& options, const Results& results,
                      const Diagnosis& diagnosis);

/// Whether the specification binds a compound formula here, and the limits of its steps cannot give this result.
bool exceedsStepLimits(const Stepper& stepper, const Device& device, const OptionSet& options, std::size_t lane,
                       Scalar result);

} // namespace ulpscope
