#pragma once

#include "core/driver/discovery.h"

#include <optional>

namespace ulpscope::testing {

/// The installed device whose id starts with `platform`, such as "pocl".
std::optional<Device> installedDevice(std::string_view platform);

} // namespace ulpscope::testing
