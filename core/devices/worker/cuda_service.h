#pragma once

#include "core/devices/worker/service.h"

#include <memory>

namespace ulpscope {

/// Loads NVIDIA's driver library and NVRTC when it is first asked something.
std::unique_ptr<Service> cudaService(int sharedMemoryFile);

} // namespace ulpscope
