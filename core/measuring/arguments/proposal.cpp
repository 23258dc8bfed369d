#include "core/measuring/arguments/proposal.h"

namespace ulpscope {

Launch proposeLaunch(const Listing& listing, const LaunchChoices& choices, const std::stop_token&)
{
    return makeLaunch(listing, choices);
}

} // namespace ulpscope
