#pragma once

#include "core/measuring/arguments/launch_choices.h"

namespace ulpscope {

/// makeLaunch(), with whatever the choices leave out proposed and marked so. Throws InputError or Cancelled.
Launch proposeLaunch(const Listing& listing, const LaunchChoices& choices, const std::stop_token& stop = {});

} // namespace ulpscope
