#pragma once

#include "core/devices/backend/backend.h"

namespace ulpscope {

/// Hands out results that came in a file, as if a device had just worked them out.
class RecordedBackend : public Backend {
public:
    /// The probes must outlive it.
    RecordedBackend(DeviceId id, std::span<const Probe> probes) : m_id(std::move(id)), m_probes(probes) {}

    std::optional<std::string> whyUnsupported(const Formula& formula, Width width) const override;
    void expect(std::span<const Kernel>) override {}
    void build(const Kernel&) override {}
    /// Only for the file's own rows.
    Execution run(const Kernel& kernel, const Table& inputs) override;
    std::optional<IlogbMacros> readIlogbMacros() override { return std::nullopt; }
    void stream(const Kernel& kernel, const SweepDomain& domain, std::span<const IndexRange> ranges, Sentinel sentinel,
                const std::function<void(const Chunk&)>& consume) override;
    DeviceTime timeSpent() const override { return {}; }

private:
    const GivenRows* rowsFor(const Formula& formula) const;

    DeviceId m_id;
    std::span<const Probe> m_probes;
};

} // namespace ulpscope
