#pragma once

#include "core/measuring/judging/judge.h"

namespace ulpscope {

std::shared_ptr<const DirectRule> conversionRule(const Conversion& conversion, const Claims& claims,
                                                 const OptionSet& options);

/// What the rule demands at that input, as the end of a sentence.
std::string conversionDemand(const Conversion& conversion, const BrokenRule& rule, Scalar input);

} // namespace ulpscope
