#pragma once

#include "app/cli/kernel_flags.h"
#include "app/cli/launch_flags.h"
#include "core/records/run/advice.h"

namespace ulpscope::cli {

/// Whether `advise` was given a .cl or .cu file or a saved run, in place of a formula.
bool namesKernels(const std::string& subject);

/// A run whose first answer is the advice on the kernels of `launch.file`. `matched` is empty, or names a device.
Run adviseOnKernels(const KernelFlags& flags, const LaunchFlags& launch, const std::optional<Tolerance>& tolerance,
                    const std::string& matched, const OptionSet& matchedOptions);

} // namespace ulpscope::cli
