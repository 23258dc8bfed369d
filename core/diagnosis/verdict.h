#pragma once

#include "core/diagnosis/cause.h"

namespace ulpscope {

struct Judgement {
    Verdict verdict = Verdict::Unspecified;
    std::string reason;
};

/// The specification's view of one result. A compound formula conforms if the limits of its steps allow the result. It
/// violates only if one step, run alone, breaks its own limit and accounts for the very bits.
Judgement judgeResult(const Stepper& stepper, const Device& device, const OptionSet& options, const Results& results,
                      const Diagnosis& diagnosis);

} // namespace ulpscope
