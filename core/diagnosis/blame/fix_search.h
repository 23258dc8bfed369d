#pragma once

#include "core/diagnosis/blame/sides.h"

namespace ulpscope {

/// Tries other options and edits of the source for what a blame has found, and runs each on both sides. `guilty` are
/// the operations that had to be strict. `add` gets each fix once it is measured. Throws Cancelled.
void searchFixes(const Blame& blame, const std::vector<OperationKey>& guilty, KernelTrials& trials,
                 const std::function<void(KernelFix)>& add);

} // namespace ulpscope
