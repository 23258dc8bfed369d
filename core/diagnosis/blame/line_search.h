#pragma once

#include "core/diagnosis/blame/sides.h"

namespace ulpscope {

struct FoundLines {
    std::vector<GuiltyLine> lines;        ///< In the order of the text.
    std::vector<OperationKey> operations; ///< Those on the lines that must be strict.
    LaunchDistance remaining;
};

/// A smallest set of lines whose strictness removes the difference, each with its operations and its cause. Making
/// every operation strict must remove it, and making none strict must not. Throws DeviceFailure or Cancelled.
FoundLines searchLines(KernelTrials& trials);

/// An operation as preprocessed text, on one line.
std::string textOf(const Expression& expression, const Listing& listing);

} // namespace ulpscope
