#pragma once

#include "core/diagnosis/blame/sides.h"

namespace ulpscope {

/// Looks for a cause that strict operations do not remove: flushed subnormals, or double literals that are read as
/// floats. It is named only if treating both sides alike removes the difference. Throws DeviceFailure or Cancelled.
std::optional<std::pair<GuiltyLine, LaunchDistance>> findSurvivingCause(KernelTrials& trials);

/// The built-ins that stay the device's own when every line is strict.
std::vector<std::string> unruledFunctions(const KernelTrials& trials);

} // namespace ulpscope
