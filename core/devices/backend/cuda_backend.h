#pragma once

#include "core/devices/backend/cuda_source.h"
#include "core/devices/backend/worker_backend.h"

namespace ulpscope {

class CudaBackend : public WorkerBackend {
public:
    using WorkerBackend::WorkerBackend;

    std::optional<std::string> whyUnsupported(const Formula& formula, Width width) const override
    {
        return missingFromCuda(formula, width);
    }
    std::optional<IlogbMacros> readIlogbMacros() override { return std::nullopt; }
};

} // namespace ulpscope
