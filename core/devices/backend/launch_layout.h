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

/// A buffer for each input and output of a formula.
std::unique_ptr<LaunchLayout> bufferLayout(const Kernel& kernel, LaneLayout lanes, std::size_t samples);
/// The arguments of an image probe's kernel, with at least `leastTexels` in its image.
std::unique_ptr<LaunchLayout> imageLayout(const Formula& formula, std::size_t samples, std::size_t leastTexels = 0);

} // namespace ulpscope
