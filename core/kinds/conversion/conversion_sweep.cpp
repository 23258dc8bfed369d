#include "core/kinds/conversion/conversion_sweep.h"

#include "core/basics/base/parallel.h"
#include "core/kinds/conversion/out_of_range.h"
#include "core/measuring/sweep/block_loops.h"
#include "core/measuring/sweep/retained_samples.h"

#include <algorithm>

namespace ulpscope {
namespace {

/// What is kept of one bin of an exhaustive sweep of a conversion.
struct ConversionBin {
    Fingerprint hash;
    Counts counts; ///< `unwritten` counts wrong results that look like the sentinel.
    /// By index: the worst of each outcome, and the first that rules out each way to overflow.
    std::map<std::uint64_t, Scalar> witnesses;
};

struct Judged {
    std::uint64_t index = 0;
    Scalar input;
    Ruling ruling;
};

class ConversionScreen {
public:
    ConversionScreen(const Judge& judge, const Conversion& conversion, const SweepDomain& domain, IndexRange bin)
        : m_judge(judge),
          m_conversion(conversion),
          m_first(bin.first),
          m_firstInput(domain.inputAt(0, bin.first)),
          m_isMonotone(isFloating(m_conversion.from) || m_conversion.saturates || !isUnsigned(m_conversion.to))
    {
    }

    void addRun(std::uint64_t first, std::uint64_t last, Scalar result)
    {
        const Judged start = judged(first, result);
        addRun(start, first == last ? start : judged(last, result), result);
    }

    ConversionBin finish() &&
    {
        for (const Kept& kept : m_kept) {
            if (kept.rank >= 0) {
                m_bin.witnesses[kept.index] = kept.result;
            }
        }
        return std::move(m_bin);
    }

private:
    struct Kept {
        Wide rank = -1;
        std::uint64_t index = 0;
        Scalar result;
    };
    /// After the worst that passes and the worst that violates, for each outcome.
    enum Slot : std::uint8_t { NotWrapping = 2 * enumNames(Outcome{}).size(), NotClamping, NotConstant, SlotCount };

    Judged judged(std::uint64_t index, Scalar result) const
    {
        const Scalar input = m_firstInput.neighbour(static_cast<std::int64_t>(index - m_first));
        return {index, input, m_judge.directRuling(input, result)};
    }

    void addRun(const Judged& first, const Judged& last, Scalar result)
    {
        const std::uint64_t count = last.index - first.index + 1;
        const bool isAlike =
            first.ruling.outcome == last.ruling.outcome && first.input.signBit() == last.input.signBit() &&
            first.input.isFinite() == last.input.isFinite() && first.input.isNan() == last.input.isNan();
        if (count > 1 && !(isAlike && m_isMonotone)) {
            const std::uint64_t middle = first.index + (count - 1) / 2;
            addRun(first, judged(middle, result), result);
            addRun(judged(middle + 1, result), last, result);
            return;
        }
        const bool looksUnwritten =
            result == sentinelValue(Sentinel::First, result.type()) &&
            (first.ruling.conformance == Conformance::Violates || last.ruling.conformance == Conformance::Violates);
        countOutcome(m_bin.counts, looksUnwritten ? Outcome::Unwritten : first.ruling.outcome, count);
        note(first, result);
        if (count > 1) {
            note(last, result);
        }
    }

    void keep(std::size_t slot, Wide rank, std::uint64_t index, Scalar result)
    {
        if (rank > m_kept[slot].rank) {
            m_kept[slot] = {rank, index, result};
        }
    }

    void note(const Judged& sample, Scalar result)
    {
        const Ruling& ruling = sample.ruling;
        const std::size_t slot = 2 * static_cast<std::size_t>(ruling.outcome);
        keep(slot + (ruling.conformance == Conformance::Violates ? 1 : 0),
             ruling.error == 0 ? 0 : ruling.error / ruling.ulp, sample.index, result);
        if (ruling.outcome != Outcome::Undefined || !sample.input.isFinite()) {
            return;
        }
        if (m_kept[NotWrapping].rank < 0 && !fitsWrapping(m_conversion, sample.input, result)) {
            keep(NotWrapping, 0, sample.index, result);
        }
        if (m_kept[NotClamping].rank < 0 && !fitsClamping(m_conversion, sample.input, result)) {
            keep(NotClamping, 0, sample.index, result);
        }
        if (result != m_kept[slot].result) {
            keep(NotConstant, 0, sample.index, result);
        }
    }

    const Judge& m_judge;
    Conversion m_conversion;
    std::uint64_t m_first;
    Scalar m_firstInput;
    bool m_isMonotone; ///< Wrapping an integer is not.
    std::array<Kept, SlotCount> m_kept;
    ConversionBin m_bin;
};

template <typename Word>
void addRuns(ConversionScreen& screen, ScalarType type, const std::byte* results, IndexRange bin)
{
    const auto wordAt = [&](std::uint64_t place) {
        Word word;
        std::memcpy(&word, results + place * sizeof word, sizeof word);
        return word;
    };
    for (std::uint64_t start = 0, end = 0; start < bin.count; start = end) {
        const Word word = wordAt(start);
        do {
            ++end;
        } while (end < bin.count && wordAt(end) == word);
        screen.addRun(bin.first + start, bin.first + end - 1, {type, Bits(word)});
    }
}

/// The two halves of a wide result are hashed as two outputs would be.
Fingerprint hashOf(ScalarType type, const std::byte* results, IndexRange bin)
{
    if (byteSize(type) < 8) {
        return Fingerprint(digestOf(type, results, bin, 0).hash);
    }
    Fingerprint hash;
    for (std::uint64_t place = 0; place < bin.count; ++place) {
        const std::uint64_t bits = Column::load(type, results, place).canonical().bits().value;
        const auto index = static_cast<std::uint32_t>(bin.first + place);
        hash.value += screening::hash_of(index, 0, static_cast<std::uint32_t>(bits)) +
                      screening::hash_of(index, 1, static_cast<std::uint32_t>(bits >> 32));
    }
    return hash;
}

/// Needs no estimates and leaves nothing undecided: a conversion is monotone, so judging the ends of a run of equal
/// results judges all of it. `bin` must lie within the chunk.
ConversionBin screenConversion(const Judge& judge, const Conversion& conversion, const SweepDomain& domain,
                               const Chunk& chunk, IndexRange bin)
{
    const ScalarType type = conversion.to;
    const std::byte* results = chunk.outputs.front() + (bin.first - chunk.indices.first) * byteSize(type);
    ConversionScreen screen(judge, conversion, domain, bin);
    switch (byteSize(type)) {
    case 1: addRuns<std::uint8_t>(screen, type, results, bin); break;
    case 2: addRuns<std::uint16_t>(screen, type, results, bin); break;
    case 4: addRuns<std::uint32_t>(screen, type, results, bin); break;
    default: addRuns<std::uint64_t>(screen, type, results, bin);
    }
    ConversionBin summary = std::move(screen).finish();
    summary.hash = hashOf(type, results, bin);
    return summary;
}

void screenBins(const CellJob& job, const SweepDomain& domain, std::vector<ConversionBin>& done)
{
    const Judge judge = job.judge();
    const Conversion conversion = soleConversion(job.probe().formula).value();
    const std::size_t binsPerChunk = (std::clamp<std::uint64_t>(2ULL * coreCount(), 4, 32) << 20) / domain.binSize();
    std::vector<IndexRange> ranges;
    for (std::size_t bin = 0; bin < domain.binCount(); bin += binsPerChunk) {
        ranges.push_back(domain.bins(bin, binsPerChunk));
    }
    job.backend.stream(job.kernel(), domain, ranges, Sentinel::First, [&](const Chunk& chunk) {
        std::vector<ConversionBin> bins(std::min(binsPerChunk, domain.binCount() - done.size()));
        const auto screen = [&](std::size_t i, std::size_t) {
            bins[i] = screenConversion(judge, conversion, domain, chunk, domain.bins(done.size() + i));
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
