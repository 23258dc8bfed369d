#pragma once

#include "core/records/probe/probe.h"

namespace ulpscope {

/// Consecutive inputs of a sweep.
struct IndexRange {
    std::uint64_t first = 0;
    std::uint64_t count = 0;

    std::uint64_t end() const { return first + count; }
};

/// Why the probe has too many inputs to try them all, or nothing if it has not.
std::optional<std::string> whyNotExhaustive(const Probe& probe, Width width);

/// Numbers every input of a probe in ascending order, and cuts them into bins. Run files hold a hash for each bin, so
/// neither may change.
class SweepDomain {
public:
    static constexpr std::uint64_t mostBins = 4096;
    static constexpr std::uint64_t smallestBin = 1 << 14;

    explicit SweepDomain(const Probe& probe);

    const std::vector<Range>& ranges() const { return m_ranges; }
    std::uint64_t size() const { return m_size; }
    /// The input that changes from one index to the next.
    std::size_t fastInput() const { return m_ranges.back().steps() > 0 ? m_ranges.size() - 1 : 0; }
    /// How many consecutive indices differ only in that input.
    std::uint64_t rowLength() const { return m_ranges[fastInput()].steps() + 1; }

    Scalar inputAt(std::size_t input, std::uint64_t index) const;
    Row inputsAt(std::uint64_t index) const;
    Table inputsIn(IndexRange indices) const;

    std::uint64_t binSize() const { return m_binSize; }
    std::size_t binCount() const { return (m_size + m_binSize - 1) / m_binSize; }
    /// The indices of `count` bins from `first`, as far as they exist.
    IndexRange bins(std::size_t first, std::size_t count = 1) const;

private:
    std::vector<Range> m_ranges;
    std::uint64_t m_size = 1;
    std::uint64_t m_binSize;
};

} // namespace ulpscope
