#include "core/devices/backend/recorded_backend.h"

#include <algorithm>

namespace ulpscope {
namespace {

constexpr const char* onlyTheseRows = "Recorded results exist only for the formula and the rows that they came with.";

} // namespace

const GivenRows* RecordedBackend::rowsFor(const Formula& formula) const
{
    const auto probe = std::ranges::find(m_probes, &formula, [](const Probe& candidate) { return &candidate.formula; });
    const GivenRows* rows = probe == m_probes.end() ? nullptr : probe->inputs.rows.get();
    return rows && rows->recorded.contains(m_id.value) ? rows : nullptr;
}

std::optional<std::string> RecordedBackend::whyUnsupported(const Formula& formula, Width) const
{
    return rowsFor(formula) ? std::nullopt : std::optional<std::string>(onlyTheseRows);
}

Execution RecordedBackend::run(const Kernel& kernel, const Table& inputs)
{
    const GivenRows* rows = rowsFor(*kernel.formula);
    if (!rows || rows->inputs != inputs) {
        throw DeviceFailure(Status::Unsupported, onlyTheseRows);
    }
    return {{{rows->recorded.at(m_id.value)}}};
}

void RecordedBackend::stream(const Kernel&, const SweepDomain&, std::span<const IndexRange>, Sentinel,
                             const std::function<void(const Chunk&)>&)
{
    throw DeviceFailure(Status::Unsupported, onlyTheseRows);
}

} // namespace ulpscope
