#pragma once

#include "core/devices/protocol/protocol.h"

namespace ulpscope {

/// Carries out requests on one driver. It knows nothing of numerics.
class Service {
public:
    virtual ~Service() = default;
    /// A failure comes back as the reply's error.
    virtual protocol::Reply handle(const protocol::Request& request) = 0;
};

} // namespace ulpscope
