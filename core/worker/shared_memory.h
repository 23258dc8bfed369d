#pragma once

#include "core/platform/shared_memory.h"

namespace ulpscope {

using platform::SharedMemory;

} // namespace ulpscope
