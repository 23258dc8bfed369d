#pragma once

#include "core/devices/protocol/protocol.h"
#include <stdexcept>

namespace ulpscope {

/// The device declines a launch that another may take. Nothing has run, and the driver is unharmed.
class Declined : public std::runtime_error {
public:
    using std::runtime_error::runtime_error;
};

/// Carries out requests on one driver. It knows nothing of numerics.
class Service {
public:
    virtual ~Service() = default;
    /// A failure comes back as the reply's error.
    virtual protocol::Reply handle(const protocol::Request& request) = 0;
};

} // namespace ulpscope
