#pragma once

#include "core/worker/protocol.h"

#include <memory>

namespace ulpscope {

/// Carries out requests on one OpenCL driver. It knows nothing of numerics.
class OpenClService {
public:
    OpenClService(std::string library, int sharedMemoryFile);
    ~OpenClService();

    protocol::Reply handle(const protocol::Request& request);

private:
    class Driver;
    std::unique_ptr<Driver> m_driver;
};

} // namespace ulpscope
