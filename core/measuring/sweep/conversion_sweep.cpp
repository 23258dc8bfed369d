#include "core/measuring/sweep/conversion_sweep.h"

#include "core/basics/base/parallel.h"
#include "core/measuring/sweep/bin_hashes.h"
#include "core/measuring/sweep/conversion_screen.h"
#include "core/measuring/sweep/retained_samples.h"

#include <algorithm>

namespace ulpscope {
namespace {

void screenBins(const CellJob& job, const SweepDomain& domain, std::vector<ConversionBin>& done)
{
    const Judge judge = job.judge();
    const std::size_t binsPerChunk = (std::clamp<std::uint64_t>(2ULL * coreCount(), 4, 32) << 20) / domain.binSize();
    std::vector<IndexRange> ranges;
    for (std::size_t bin = 0; bin < domain.binCount(); bin += binsPerChunk) {
        ranges.push_back(domain.bins(bin, binsPerChunk));
    }
    job.backend.stream(job.kernel(), domain, ranges, Sentinel::First, [&](const Chunk& chunk) {
        std::vector<ConversionBin> bins(std::min(binsPerChunk, domain.binCount() - done.size()));
        const auto screen = [&](std::size_t i, std::size_t) {
            bins[i] = screenConversion(judge, domain, chunk, domain.bins(done.size() + i));
        };
        parallelFor(bins.size(), 1, screen, job.stop);
        std::ranges::move(bins, std::back_inserter(done));
        job.progressed(static_cast<double>(done.size()) / static_cast<double>(domain.binCount()));
    });
}

} // namespace

Cell sweepConversion(const CellJob& job)
{
    const Stopwatch clock;
    const Seconds builtBefore = job.backend.timeSpent().building;
    RetainedSamples samples(job);
    const SweepDomain domain(job.probe());
    std::vector<ConversionBin> bins;
    try {
        screenBins(job, domain, bins);
    } catch (const Cancelled&) {
        if (bins.empty()) {
            throw;
        }
    }
    const bool isWhole = bins.size() == domain.binCount();

    Counts counts;
    std::vector<Fingerprint> hashes;
    Table suspects;
    for (const ConversionBin& bin : bins) {
        counts += bin.counts;
        hashes.push_back(bin.hash);
        for (const auto& [index, result] : bin.witnesses) {
            if (result == sentinelValue(Sentinel::First, result.type())) {
                appendRow(suspects, domain.inputsAt(index));
            } else {
                samples.add(domain.inputsAt(index), std::array{result});
            }
        }
    }
    // What looks like the sentinel is run again with both, before anyone is accused of storing nothing.
    const Results again = suspects.empty() || !isWhole ? Results() : job.backend.run(job.kernel(), suspects).results;
    for (std::size_t i = 0; i < rowCount(again.values); ++i) {
        samples.add(rowOf(suspects, i), rowOf(again.values, i), std::ranges::binary_search(again.unwritten, i));
    }
    counts.unwritten = again.unwritten.empty() ? 0 : counts.unwritten;

    Cell cell = samples.toCell(
        samples.assess({}),
        {isWhole ? Coverage::Exhaustive : Coverage::Partial, domain.bins(0, bins.size()).count, counts}, {});
    setBinHashes(cell, hashes);
    cell.sweepTime = clock.elapsed() - (job.backend.timeSpent().building - builtBefore);
    return cell;
}

} // namespace ulpscope
