#pragma once

#include "core/records/run/explanation.h"
#include "core/results/document/document.h"

namespace ulpscope {

/// The details behind its conclusion: every lane, every device and every remedy.
Document explanationDocument(const Explanation& explanation);

/// Only the table of steps, with notes on those that lose accuracy. It has one lane, or all if none is given.
Document stepsDocument(const Explanation& explanation, std::optional<std::size_t> lane = std::nullopt);

} // namespace ulpscope
