#pragma once

#include <algorithm>
#include <cstdint>
#include <vector>

namespace ulpscope::interpreter {

/// Counts the turns that work-items take. 0 is never.
using Time = std::uint32_t;

inline constexpr std::size_t warpSize = 32;

/// Who runs when, and which earlier accesses are certain to be over by now on any device.
struct Timeline {
    struct Group {
        std::uint64_t number = 0;
        Time start = 0;
        /// What it writes from here on may depend on groups that were not run.
        Time unsettledFrom = ~Time{0};
    };

    Time now = 0;
    std::uint16_t item = 0;
    std::vector<Group> groups; ///< In the order in which they were run.
    Time groupStart = 0;
    Time lastBarrier = 0;
    /// The latest turn that the group may have waited for, by reading what an atomic operation of that turn left.
    Time acquired = 0;
    std::vector<Time> lastWarpBarrier; ///< For each work-item.

    void startGroup(std::uint64_t number, std::size_t size)
    {
        groupStart = lastBarrier = ++now;
        acquired = 0;
        groups.push_back({number, now});
        lastWarpBarrier.assign(size, 0);
    }

    const Group& groupAt(Time time) const { return *--std::ranges::upper_bound(groups, time, {}, &Group::start); }

    bool isOver(Time time, std::uint16_t other) const
    {
        if (time <= acquired || time < groupStart) {
            return time <= acquired;
        }
        return other == item || time < lastBarrier ||
               (other / warpSize == item / warpSize && time < lastWarpBarrier[item] && time < lastWarpBarrier[other]);
    }
};

} // namespace ulpscope::interpreter
