#pragma once

#include "core/measuring/rewrite/device_check.h"
#include "core/measuring/runner/runner.h"
#include "core/measuring/sweep/shared_references.h"

#include "core/devices/backend/backend.h"
#include <set>

namespace ulpscope {

/// Measures a plan's probes under option sets that are chosen as it goes, each cell once.
class CellCache {
public:
    /// The plan must outlive it.
    CellCache(const Plan& plan, std::function<void(const Progress&)> progressed, const std::stop_token& stop);

    /// In the order of `probes`.
    std::vector<const Cell*> cells(const Device& device, const OptionSet& options, std::span<const ProbeId> probes);
    /// The kernels' times for each value, added up, from launches large enough to outweigh their overhead. Nothing for
    /// a device that takes no kernels, or if one fails.
    std::optional<Seconds> time(const Device& device, const OptionSet& options, std::span<const ProbeId> probes);
    /// Makes the next `time` of each cell measure again, and keep the shorter.
    void startRound() { m_timedThisRound.clear(); }

    /// The largest error against IEEE's results, for a formula whose exact value is 0 throughout. A compensated sum is
    /// one, and would look perfect once a compiler had deleted it.
    double errorFromIeee(const Cell& cell, Metric metric);

    /// An input at which a rewrite is clearly worse than the first probe is under `asked`: among the `checks`, or among
    /// the samples of their cells, which must both have figures. Throws DeviceFailure.
    std::optional<Counterexample> counterexample(const Device& device, const OptionSet& asked, const Cell& rewrite,
                                                 const RewriteChecks& checks);

private:
    Backend& backendFor(const Device& device, const OptionSet& options, std::span<const ProbeId> probes);
    Cell measure(const CellKey& key, const Device& device, Backend& backend);

    const Plan& m_plan;
    std::function<void(const Progress&)> m_progressed;
    std::stop_token m_stop;
    SharedReferences m_references;
    std::map<DeviceId, std::unique_ptr<Backend>> m_backends;
    std::map<CellKey, Cell> m_cells;
    std::map<CellKey, Seconds> m_times;
    std::set<CellKey> m_timedThisRound;
};

} // namespace ulpscope
