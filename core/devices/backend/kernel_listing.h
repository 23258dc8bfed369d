#pragma once

#include "core/devices/backend/backend.h"

namespace ulpscope {

/// What a device is given for a kernel, and what its compiler makes of that.
struct KernelListing {
    std::string source;            ///< The whole program. Empty if the device cannot run the kernel, or takes none.
    std::string compilerArguments; ///< On CUDA, the nearest to those that were asked for.

    /// Nothing if the device is not on this machine, so that no build was tried.
    std::optional<Status> status;
    std::string log;      ///< The compiler's log, or why there is no kernel.
    std::string assembly; ///< PTX or assembly. Empty if the driver gives no text.
};

/// Builds the kernel if the device is present, which can take seconds. Throws Cancelled.
KernelListing listKernel(const Device& device, const Kernel& kernel, Seconds timeout, const std::stop_token& stop = {});

} // namespace ulpscope
