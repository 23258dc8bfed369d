#pragma once

#include "core/platform/shared_memory.h"

namespace ulpscope {

/// Its name in version 0.1, which stays valid.
using platform::SharedMemory;

} // namespace ulpscope
