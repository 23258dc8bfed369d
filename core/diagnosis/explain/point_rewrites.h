#pragma once

#include "core/measuring/steps/variants.h"
#include "core/records/probe/input_point.h"

#include <mutex>
#include <optional>
#include <stop_token>
#include <vector>

namespace ulpscope {

/// The rewrites that mend a formula at one input. They are sought on first use, once for all devices.
class PointRewrites {
public:
    /// The point must outlive it.
    PointRewrites(const InputPoint& point, std::stop_token stop) : m_point(point), m_stop(std::move(stop)) {}

    /// First those that are fit for any input, and then shorter ones that are fit only nearby. Safe for several
    /// threads.
    const std::vector<Variant>& all() const;

private:
    const InputPoint& m_point;
    std::stop_token m_stop;
    mutable std::mutex m_mutex;
    mutable std::optional<std::vector<Variant>> m_found;
};

} // namespace ulpscope
