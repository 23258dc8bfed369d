#pragma once

#include "core/backend/opencl_programs.h"

namespace ulpscope {

class OpenClBackend : public Backend {
public:
    OpenClBackend(const Device& device, Seconds timeout, const std::stop_token& stop)
        : m_programs(device, timeout, stop)
    {
    }

    std::optional<std::string> whyUnsupported(const Formula& formula, Width width) const override;
    void expect(std::span<const Kernel> kernels) override { m_programs.expect(kernels); }
    void build(const Kernel& kernel) override { m_programs.launchOf(kernel); }
    Execution run(const Kernel& kernel, const Table& inputs) override;
    std::optional<IlogbMacros> readIlogbMacros() override;
    void stream(const Kernel& kernel, const SweepDomain& domain, std::span<const IndexRange> ranges, Sentinel sentinel,
                const std::function<void(const Chunk&)>& consume) override;
    OpenClPrograms* openClPrograms() override { return &m_programs; }
    DeviceTime timeSpent() const override { return m_programs.timeSpent(); }

private:
    OpenClPrograms m_programs;
    Kernel m_lastKernel;
};

} // namespace ulpscope
