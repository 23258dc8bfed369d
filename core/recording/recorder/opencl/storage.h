#pragma once

#include "core/recording/recorder/opencl/objects.h"
#include "core/recording/recorder/recording.h"

namespace ulpscope::recorder {

/// A stretch of a buffer, or a whole image.
struct Region {
    cl_mem memory = nullptr;
    std::uint64_t offset = 0;
    std::uint64_t size = 0;
    std::optional<spool::Image> image;
};

/// Finds the memory that the arguments name, and points them into it. Arguments that overlap share one region.
/// Throws DriverError.
std::vector<Region> regionsOf(std::vector<spool::Argument>& arguments);

/// Copies of regions that were enqueued, and may not be there yet. It must live until they are.
class Readback {
public:
    Readback() = default;
    Readback(const Readback&) = delete;
    Readback& operator=(const Readback&) = delete;
    ~Readback();

    /// Each copy waits for the one before it. Never blocks. Throws DriverError or std::bad_alloc, and may then have
    /// enqueued some of the copies.
    void start(cl_command_queue queue, const std::vector<Region>& regions, std::span<const cl_event> after);

    const std::vector<cl_event>& events() const { return m_events; }
    /// CL_COMPLETE, a positive number while any copy is under way, or else the error of one that failed.
    cl_int status() const;
    const std::vector<Snapshot>& snapshots() const { return m_snapshots; }

private:
    std::vector<Snapshot> m_snapshots;
    std::vector<cl_event> m_events;
};

} // namespace ulpscope::recorder
