#pragma once

#include "core/devices/backend/device_programs.h"

namespace ulpscope {

/// OpenCL functions that give the bits of a sweep's inputs at an index.
std::string sweepInputsSource(const SweepDomain& domain);

protocol::Argument uintArgument(std::uint64_t value);

/// Runs a probe's own kernel on consecutive inputs that are made on the device.
class SweepFeed {
public:
    /// The first resident buffer that a feed leaves to others.
    static constexpr std::uint64_t firstFreeBuffer = 4;

    /// `capacity` is the most inputs that one launch will take.
    SweepFeed(DevicePrograms& programs, const Kernel& kernel, const SweepDomain& domain, std::uint64_t capacity);

    std::size_t outputBytes() const;
    std::vector<protocol::Argument> sharedOutputs(std::size_t offset) const;
    std::vector<protocol::Argument> residentOutputs() const;

    /// The feed, then the probe.
    std::vector<protocol::Launch> launches(IndexRange indices, Sentinel sentinel,
                                           const std::vector<protocol::Argument>& outputs) const;

private:
    std::uint64_t padded(std::uint64_t count) const;

    const Formula& m_formula;
    Width m_width;
    Width m_feedWidth; ///< The widest store that the device makes at once.
    std::uint64_t m_capacity;
    protocol::Launch m_probe;
    protocol::Launch m_feed;
};

} // namespace ulpscope
