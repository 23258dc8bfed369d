#pragma once

#include "core/records/run/advice.h"
#include "core/results/document/document.h"

namespace ulpscope {

/// For each device: the sentence, the culprits, the lines to copy, the option sets that were tried, and the remedies.
Document adviceDocument(const Advice& advice);

/// As in "stay within 2 ULP" or "give the bits of PoCL CPU".
std::string goalText(const Advice& advice);

} // namespace ulpscope
