#pragma once

#include "core/records/launch/kernel_source.h"

namespace ulpscope {

/// For `patch -p0` in the folder of the first file. Both must have the same files.
std::string unifiedDiff(const KernelSource& before, const KernelSource& after);

/// The source with such a patch applied. Throws InputError if its lines do not match.
KernelSource withPatch(KernelSource source, const std::string& patch);

} // namespace ulpscope
