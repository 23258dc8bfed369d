#pragma once

#include "core/devices/backend/worker_backend.h"

namespace ulpscope {

class OpenClBackend : public WorkerBackend {
public:
    using WorkerBackend::WorkerBackend;

    std::optional<std::string> whyUnsupported(const Formula& formula, Width width) const override;
    std::optional<IlogbMacros> readIlogbMacros() override;
    std::optional<std::vector<SupportedImageFormat>> readImageFormats() override;
};

} // namespace ulpscope
