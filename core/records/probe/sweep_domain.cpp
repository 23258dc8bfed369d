#include "core/records/probe/sweep_domain.h"
#include "core/records/probe/probe_kind.h"

#include <algorithm>

namespace ulpscope {

std::optional<std::string> whyNotExhaustive(const Probe& probe, Width width)
{
    const Formula& formula = probe.formula;
    if (auto reason = kindOf(formula).whyUnfitFor(ProbeUse::ExhaustiveSweep)) {
        return reason;
    }
    if (!probe.inputs.where.empty()) {
        return "An exhaustive sweep takes whole ranges, and no condition. Narrow the ranges, or search instead.";
    }
    const auto isWide = [](const Port& port) { return byteSize(port.type) > 4; };
    if (std::ranges::any_of(formula.inputs, isWide) ||
        (std::ranges::any_of(formula.outputs, isWide) && !traitsOf(formula).sweepsWideResults)) {
        return "An exhaustive sweep takes float or half, and no 64-bit values. Search instead.";
    }
    if (formula.inputs.size() > 2 || (formula.crossesLanes() && width.value > 1) ||
        populationOf(probe.inputs, formula, width) > 0x1p32L) {
        return "An exhaustive sweep takes one or two inputs with at most 2^32 combinations, such as one float or two "
               "halves. Narrow the ranges, or search instead.";
    }
    if (formula.outputs.size() > 2) {
        return "An exhaustive sweep takes at most two outputs.";
    }
    return std::nullopt;
}

SweepDomain::SweepDomain(const Probe& probe)
{
    for (const Port& input : probe.formula.inputs) {
        m_size *= m_ranges.emplace_back(probe.inputs.rangeOf(input)).steps() + 1;
    }
    m_binSize = std::max(smallestBin, std::bit_ceil(m_size) / mostBins);
}

Scalar SweepDomain::inputAt(std::size_t input, std::uint64_t index) const
{
    const std::uint64_t steps = input == fastInput() ? index % rowLength() : index / rowLength();
    return m_ranges[input].low.neighbour(static_cast<std::int64_t>(steps));
}

Row SweepDomain::inputsAt(std::uint64_t index) const
{
    Row row(m_ranges.size());
    for (std::size_t input = 0; input < row.size(); ++input) {
        row[input] = inputAt(input, index);
    }
    return row;
}

Table SweepDomain::inputsIn(IndexRange indices) const
{
    Table table;
    for (std::size_t input = 0; input < m_ranges.size(); ++input) {
        Column& column = table.emplace_back(m_ranges[input].low.type(), indices.count);
        for (std::size_t i = 0; i < indices.count; ++i) {
            column.set(i, inputAt(input, indices.first + i));
        }
    }
    return table;
}

IndexRange SweepDomain::bins(std::size_t first, std::size_t count) const
{
    return {first * m_binSize, std::min(count * m_binSize, m_size - first * m_binSize)};
}

} // namespace ulpscope
