#pragma once

#include "core/devices/backend/backend.h"
#include "core/devices/protocol/protocol.h"
#include "core/records/probe/lane_layout.h"

namespace ulpscope {

/// Lays a table's samples out in shared memory as a kernel's arguments, and reads the results back.
class LaunchLayout {
public:
    virtual ~LaunchLayout() = default;

    virtual std::size_t size() const = 0;
    /// How many values the launch works out: the samples, repeated to fill it.
    virtual std::size_t slotCount() const = 0;
    virtual void describe(protocol::Launch& launch) const = 0;
    virtual void write(const Table& inputs, std::byte* memory) const = 0;
    virtual void fillOutputs(Sentinel sentinel, std::byte* memory) const = 0;
    virtual Table read(const std::byte* memory) const = 0;
};

} // namespace ulpscope
