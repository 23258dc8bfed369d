#pragma once

#include "core/backend/opencl_programs.h"

namespace ulpscope {

/// Outputs are filled with one of these before a launch. A kernel wrote nothing only if both are left standing.
/// In every floating type they are finite and not zero.
inline constexpr std::array<std::uint8_t, 2> sentinelBytes{0xd5, 0xb3};

class OpenClBackend : public Backend {
public:
    OpenClBackend(const Device& device, Seconds timeout, const std::stop_token& stop)
        : m_programs(device, timeout, stop)
    {
    }

    std::optional<std::string> whyUnsupported(const Formula& formula, Width width) const override;
    void expect(std::span<const Kernel> kernels) override { m_programs.expect(kernels); }
    Execution run(const Kernel& kernel, const Table& inputs) override;
    std::optional<IlogbMacros> readIlogbMacros() override;

private:
    OpenClPrograms m_programs;
};

} // namespace ulpscope
