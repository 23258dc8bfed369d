#pragma once

#include "core/devices/backend/backend.h"

namespace ulpscope {

/// Works results out in this process, where no driver can have changed the floating-point mode.
class HostBackend : public Backend {
public:
    explicit HostBackend(std::stop_token stop) : m_stop(std::move(stop)) {}

    void expect(std::span<const Kernel>) override {}
    void build(const Kernel&) override {}
    /// Gives no time per value: it would be that of our interpreter.
    Execution run(const Kernel& kernel, const Table& inputs) override;
    std::optional<IlogbMacros> readIlogbMacros() override { return std::nullopt; }
    void stream(const Kernel& kernel, const SweepDomain& domain, std::span<const IndexRange> ranges, Sentinel sentinel,
                const std::function<void(const Chunk&)>& consume) override;
    DeviceTime timeSpent() const override { return m_time; }

private:
    virtual Table evaluate(const Kernel& kernel, const Table& inputs, const std::stop_token& stop) const = 0;

    std::stop_token m_stop;
    DeviceTime m_time;
};

class CLibraryBackend : public HostBackend {
public:
    using HostBackend::HostBackend;

    std::optional<std::string> whyUnsupported(const Formula& formula, Width width) const override;

private:
    Table evaluate(const Kernel& kernel, const Table& inputs, const std::stop_token& stop) const override;
};

class StrictBackend : public HostBackend {
public:
    using HostBackend::HostBackend;

    std::optional<std::string> whyUnsupported(const Formula& formula, Width width) const override;

private:
    Table evaluate(const Kernel& kernel, const Table& inputs, const std::stop_token& stop) const override;
};

} // namespace ulpscope
