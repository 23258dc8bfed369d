#pragma once

#include "core/math/formula/formula.h"

namespace ulpscope {

/// Which sample goes in which lane of which work-item. Vectors get a seeded shuffle, because one lane can spoil another
/// and sorted samples would put like with like. The launch is padded by starting over, since some compilers give a few
/// work-items other code than many.
class LaneLayout {
public:
    static constexpr std::size_t groupSize = 256;
    static constexpr std::size_t leastWorkItems = 16 * groupSize;

    LaneLayout(const Formula& formula, Width width, std::size_t samples);
    /// The same samples, in the order given, for every work-item.
    static LaneLayout ofOneItem(std::size_t samples, std::size_t workItems) { return {samples, workItems}; }

    std::size_t workItems() const { return m_workItems; }
    bool isShuffled() const { return !m_shuffle.empty(); }
    std::size_t slotCount() const { return m_workItems * m_samplesPerItem; }
    std::size_t sampleAt(std::size_t slot) const
    {
        const std::size_t first = slot < m_samples ? slot : slot % m_samples;
        return m_shuffle.empty() ? first : m_shuffle[first];
    }

    /// The samples of the work-item that measured `sample`, lane by lane.
    std::vector<std::size_t> companionsOf(std::size_t sample) const;

private:
    LaneLayout(std::size_t samples, std::size_t workItems)
        : m_samples(samples), m_samplesPerItem(samples), m_workItems(workItems)
    {
    }

    std::size_t m_samples;
    std::size_t m_samplesPerItem;
    std::size_t m_workItems;
    std::vector<std::uint32_t> m_shuffle;
};

} // namespace ulpscope
