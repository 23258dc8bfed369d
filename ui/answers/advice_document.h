#pragma once

#include "core/records/run/advice.h"
#include "ui/widgets/document.h"

namespace ulpscope::ui {

/// For each device: the sentence, the culprits, the lines to copy, the option sets that were tried, and the remedies.
/// `showMeasurements` charts the cells behind it, and may be empty.
Document adviceDocument(const Advice& advice, const std::function<void(const TriedRemedy&)>& edit,
                        const Document::Action& showMeasurements);

/// As in "stay within 2 ULP" or "give the bits of PoCL CPU".
std::string goalText(const Advice& advice);

} // namespace ulpscope::ui
