#include "core/backend/backend.h"

#include "core/backend/host_backend.h"
#include "core/backend/opencl_backend.h"

namespace ulpscope {

std::unique_ptr<Backend> openBackend(const Device& device, Seconds timeout, const std::stop_token& stop)
{
    if (device.api == Api::Host) {
        return std::make_unique<HostBackend>(stop);
    }
    return std::make_unique<OpenClBackend>(device, timeout, stop);
}

} // namespace ulpscope
