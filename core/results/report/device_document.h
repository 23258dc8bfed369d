#pragma once

#include "core/devices/driver/discovery.h"
#include "core/results/document/document.h"

namespace ulpscope {

/// Its versions and types, and what it claims beside what it was seen to do.
Document deviceDocument(const Device& device);
/// With the drivers that failed, and what to install.
Document inventoryDocument(const Inventory& inventory);

} // namespace ulpscope
