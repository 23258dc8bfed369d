#pragma once

#include "core/records/run/run.h"

#include <functional>

namespace ulpscope {

/// Where two exhaustive cells of one probe give different results. All NaNs count as one.
struct ExactDifference {
    std::uint64_t compared = 0;
    std::uint64_t differing = 0;
    std::uint64_t largestDistance = 0; ///< In steps of the result's type, where neither result is NaN.
    /// In ascending order, each bin's inputs at which the results lie farthest apart, up to 16 of them; and those
    /// results.
    Table inputs;
    std::array<Table, 2> results;
};

/// The bins, among those that both cells finished, whose hashes differ. It needs no device.
std::vector<std::size_t> unequalBins(const Cell& first, const Cell& second);

/// Runs the unequal bins again on the cells' devices, which `plan` must hold as discovered on this machine.
/// Throws DeviceFailure or Cancelled, or InputError if a cell is not an exhaustive one.
ExactDifference compareExactly(const Plan& plan, const Cell& first, const Cell& second,
                               const std::function<void(double)>& progressed = {}, const std::stop_token& stop = {});

} // namespace ulpscope
