#pragma once

#include "core/devices/backend/backend.h"
#include "core/measuring/judging/summary.h"
#include "core/measuring/sweep/shared_references.h"

namespace ulpscope {

/// Everything needed to measure one cell.
struct CellJob {
    const Plan& plan;
    CellKey key;
    const Device& device;
    Backend& backend;
    const ProbeReference& shared;
    std::stop_token stop;
    /// For work that takes a while: the fraction done, and now and then the cell so far.
    std::function<void(double)> progressed;
    std::function<void(const Cell&)> previewed;

    const Probe& probe() const { return plan[key.probe]; }
    Kernel kernel() const { return {&probe().formula, key.width, key.options}; }
    Judge judge() const { return {probe().formula, key.width, device.claims, key.options}; }
    bool samplesEveryInput() const
    {
        return !probe().inputs.rows &&
               static_cast<Wide>(shared.reference->size()) == populationOf(probe().inputs, probe().formula, key.width);
    }
};

/// Runs the probe's generated inputs, and judges every result.
Cell sampleCell(const CellJob& job);

} // namespace ulpscope
