#include "core/records/probe/lane_layout.h"

#include "core/records/probe/random.h"

#include <algorithm>
#include <numeric>

namespace ulpscope {

LaneLayout::LaneLayout(const Formula& formula, Width width, std::size_t samples)
    : m_samples(samples), m_samplesPerItem(formula.crossesLanes() ? 1 : width.value)
{

    const std::size_t samplesPerGroup = groupSize * m_samplesPerItem;
    m_workItems = std::max(leastWorkItems, (samples + samplesPerGroup - 1) / samplesPerGroup * groupSize);
    if (m_samplesPerItem > 1) {
        m_shuffle.resize(samples);
        std::iota(m_shuffle.begin(), m_shuffle.end(), 0);
        Random random(samples);
        for (std::size_t i = 1; i < samples; ++i) {
            std::swap(m_shuffle[i], m_shuffle[random.upTo(i)]);
        }
    }
}

std::vector<std::size_t> LaneLayout::companionsOf(std::size_t sample) const
{
    const std::size_t slot = m_shuffle.empty() ? sample : std::ranges::find(m_shuffle, sample) - m_shuffle.begin();
    std::vector<std::size_t> companions(m_samplesPerItem);
    for (std::size_t lane = 0; lane < m_samplesPerItem; ++lane) {
        companions[lane] = sampleAt(slot - slot % m_samplesPerItem + lane);
    }
    return companions;
}

} // namespace ulpscope
