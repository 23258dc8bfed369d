#pragma once

#include "core/devices/worker/service.h"

#include <memory>

namespace ulpscope {

class OpenClService : public Service {
public:
    OpenClService(std::string library, int sharedMemoryFile);
    ~OpenClService() override;

    protocol::Reply handle(const protocol::Request& request) override;

private:
    class Driver;
    std::unique_ptr<Driver> m_driver;
};

} // namespace ulpscope
