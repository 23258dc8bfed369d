#pragma once

#include "core/backend/worker_backend.h"

namespace ulpscope {

class OpenClBackend : public WorkerBackend {
public:
    using WorkerBackend::WorkerBackend;

    std::optional<std::string> whyUnsupported(const Formula& formula, Width width) const override;
    std::optional<IlogbMacros> readIlogbMacros() override;
    std::optional<std::vector<SupportedImageFormat>> readImageFormats() override;
    OpenClPrograms* openClPrograms() override { return programs(); }
};

} // namespace ulpscope
