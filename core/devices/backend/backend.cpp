#include "core/devices/backend/backend.h"

#include "core/devices/backend/host_backend.h"
#include "core/devices/backend/recorded_backend.h"
#include "core/devices/backend/worker_backend.h"

namespace ulpscope {

std::unique_ptr<Backend> openBackend(const Device& device, Seconds timeout, const std::stop_token& stop,
                                     std::span<const Probe> probes)
{
    switch (device.api) {
    case Api::Host: return std::make_unique<CLibraryBackend>(stop);
    case Api::Strict: return std::make_unique<StrictBackend>(stop);
    case Api::Cuda: return std::make_unique<CudaBackend>(device, timeout, stop);
    case Api::Recorded: return std::make_unique<RecordedBackend>(device.id, probes);
    case Api::OpenCl: break;
    }
    return std::make_unique<OpenClBackend>(device, timeout, stop);
}

} // namespace ulpscope
