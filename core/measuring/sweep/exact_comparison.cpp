#include "core/measuring/sweep/exact_comparison.h"

#include "core/basics/base/parallel.h"
#include "core/devices/backend/backend.h"
#include "core/math/formula/calculation.h"
#include "core/records/probe/sweep_domain.h"

#include <algorithm>

namespace ulpscope {
namespace {

struct Difference {
    std::uint64_t distance = 0; ///< The largest of all if only one result is NaN.
    std::uint64_t index = 0;
    std::array<Row, 2> results;
};

struct BinDifference {
    std::uint64_t count = 0;
    std::uint64_t largestDistance = 0;
    std::vector<Difference> farthest;
};

BinDifference compareBin(const std::vector<ScalarType>& types, const std::array<const Chunk*, 2>& chunks,
                         IndexRange bin)
{
    constexpr std::size_t mostKept = 16;
    BinDifference found;
    std::uint64_t nearestKept = 0;
    for (std::uint64_t index = bin.first; index < bin.end(); ++index) {
        const auto resultOf = [&](std::size_t side, std::size_t output) {
            return Column::load(types[output], chunks[side]->outputs[output], index - chunks[side]->indices.first);
        };
        std::optional<std::uint64_t> distance;
        for (std::size_t output = 0; output < types.size(); ++output) {
            const Scalar first = resultOf(0, output);
            const Scalar second = resultOf(1, output);
            if (first != second && !sameResult(first, second)) {
                const bool areNumbers = !first.isNan() && !second.isNan();
                distance = std::max(distance.value_or(0), areNumbers ? stepsBetween(first, second) : ~std::uint64_t{0});
                found.largestDistance = std::max(found.largestDistance, areNumbers ? stepsBetween(first, second) : 0);
            }
        }
        found.count += distance ? 1 : 0;
        if (!distance || (found.farthest.size() == mostKept && *distance <= nearestKept)) {
            continue;
        }
        Difference difference{*distance, index};
        for (std::size_t output = 0; output < types.size(); ++output) {
            difference.results[0].push_back(resultOf(0, output));
            difference.results[1].push_back(resultOf(1, output));
        }
        if (found.farthest.size() == mostKept) {
            found.farthest.erase(std::ranges::min_element(found.farthest, {}, &Difference::distance));
        }
        found.farthest.push_back(std::move(difference));
        nearestKept = std::ranges::min_element(found.farthest, {}, &Difference::distance)->distance;
    }
    return found;
}

/// Joins neighbouring bins, so that a launch is worth its cost.
std::vector<IndexRange> rangesOf(const SweepDomain& domain, const std::vector<std::size_t>& bins)
{
    constexpr std::uint64_t largestRange = 1 << 23;
    std::vector<IndexRange> ranges;
    for (const std::size_t bin : bins) {
        const IndexRange next = domain.bins(bin);
        if (!ranges.empty() && ranges.back().end() == next.first && ranges.back().count < largestRange) {
            ranges.back().count += next.count;
        } else {
            ranges.push_back(next);
        }
    }
    return ranges;
}

} // namespace

std::vector<std::size_t> unequalBins(const Cell& first, const Cell& second)
{
    if (!first.binHashes || !second.binHashes || first.key.probe != second.key.probe) {
        throw InputError("Only two exhaustive sweeps of one probe can be compared input by input.");
    }
    const Column firstHashes = first.binHashes->unpack();
    const Column secondHashes = second.binHashes->unpack();
    std::vector<std::size_t> bins;
    for (std::size_t bin = 0; bin < std::min(firstHashes.size(), secondHashes.size()); ++bin) {
        if (firstHashes[bin] != secondHashes[bin]) {
            bins.push_back(bin);
        }
    }
    return bins;
}

ExactDifference compareExactly(const Plan& plan, const Cell& first, const Cell& second,
                               const std::function<void(double)>& progressed, const std::stop_token& stop)
{
    const Probe& probe = plan[first.key.probe];
    const std::vector<std::size_t> bins = unequalBins(first, second);
    const SweepDomain domain(probe);
    const std::vector<IndexRange> ranges = rangesOf(domain, bins);
    const std::vector<ScalarType> types = lower(probe.formula, Width(1)).outputTypes();
    const auto firstBackend = openBackend(plan[first.key.device], plan.timeout, stop);
    const auto secondBackend = openBackend(plan[second.key.device], plan.timeout, stop);

    ExactDifference all{.compared = std::min(first.figures->count, second.figures->count)};
    std::size_t binsDone = 0;
    const auto compare = [&](const Chunk& one, const Chunk& other) {
        const std::size_t firstBin = one.indices.first / domain.binSize();
        std::vector<BinDifference> found((one.indices.count + domain.binSize() - 1) / domain.binSize());
        parallelFor(
            found.size(), 1,
            [&](std::size_t i, std::size_t) {
                found[i] = compareBin(types, {&one, &other}, domain.bins(firstBin + i));
            },
            stop);
        for (const BinDifference& bin : found) {
            all.differing += bin.count;
            all.largestDistance = std::max(all.largestDistance, bin.largestDistance);
            for (const Difference& difference : bin.farthest) {
                appendRow(all.inputs, domain.inputsAt(difference.index));
                appendRow(all.results[0], difference.results[0]);
                appendRow(all.results[1], difference.results[1]);
            }
        }
        binsDone += found.size();
        if (progressed) {
            progressed(static_cast<double>(binsDone) / static_cast<double>(bins.size()));
        }
    };
    firstBackend->stream(
        {&probe.formula, first.key.width, first.key.options}, domain, ranges, Sentinel::First, [&](const Chunk& one) {
            secondBackend->stream({&probe.formula, second.key.width, second.key.options}, domain, {&one.indices, 1},
                                  Sentinel::First, [&](const Chunk& other) { compare(one, other); });
        });
    return all;
}

} // namespace ulpscope
