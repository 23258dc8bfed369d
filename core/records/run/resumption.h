#pragma once

#include "core/records/run/run.h"

namespace ulpscope {

/// Whether cells that crashed or timed out count as finished.
enum class Failures : std::uint8_t { Kept, Retried };

/// The cells of a run's plan that did not come to an end.
std::vector<CellKey> cellsLeft(const Run& run, Failures failures = Failures::Kept);

/// What can be done here of an unfinished run.
struct Resumption {
    /// The run's own plan, so that its cells' keys hold, but with only the cells and the devices that are left.
    Plan plan;
    /// A sentence for each device whose cells stay open, since it is missing or has another driver now.
    std::vector<std::string> obstacles;
};

Resumption resumptionOf(const Run& run, const std::vector<Device>& installed, Failures failures = Failures::Kept);

} // namespace ulpscope
