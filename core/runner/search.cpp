#include "core/runner/search.h"

#include "core/base/parallel.h"
#include "core/probe/random.h"
#include "core/runner/telling_samples.h"

#include <algorithm>
#include <set>

namespace ulpscope {
namespace {

struct Lead {
    Row inputs;
    Row results;
    double error = 0;
};

/// The worst samples so far. Only a few come from any one region, so that the search does not stake all on the first
/// good one.
class Leads {
public:
    const std::vector<Lead>& all() const { return m_leads; }
    /// What a sample must exceed to be worth offering.
    double threshold() const { return m_leads.size() < mostLeads ? 0 : m_leads.back().error; }

    void offer(std::vector<Lead> more)
    {
        std::ranges::move(m_leads, std::back_inserter(more));
        std::ranges::stable_sort(more, std::greater(), &Lead::error);
        m_leads.clear();
        std::map<std::vector<std::uint64_t>, std::size_t> perRegion;
        std::set<std::vector<std::uint64_t>> neighbourhoods;
        for (Lead& lead : more) {
            if (m_leads.size() < mostLeads && neighbourhoods.insert(placeOf(lead, 10)).second &&
                ++perRegion[placeOf(lead, 1)] <= mostPerRegion) {
                m_leads.push_back(std::move(lead));
            }
        }
    }

private:
    static constexpr std::size_t mostLeads = 384;
    static constexpr std::size_t mostPerRegion = 24;

    /// Each input's sign, exponent and first few bits.
    static std::vector<std::uint64_t> placeOf(const Lead& lead, int fractionBits)
    {
        std::vector<std::uint64_t> place;
        for (const Scalar input : lead.inputs) {
            place.push_back(
                input.bits().value >>
                (isFloating(input.type()) ? std::max(0, formatOf(input.type()).precision - 1 - fractionBits) : 0));
        }
        return place;
    }

    std::vector<Lead> m_leads;
};

/// Moves a value by a random distance of up to 2^scale steps, and keeps it in range.
Scalar nudged(Scalar value, const Range& range, int scale, Random& random)
{
    const std::uint64_t place = value.ordinal().value - range.low.ordinal().value;
    const std::uint64_t reach = std::uint64_t{1} << std::clamp(scale, 0, 62);
    const std::uint64_t down = std::min(reach, place);
    const std::uint64_t up = std::min(reach, range.steps() - place);
    return value.neighbour(static_cast<std::int64_t>(random.upTo(down + up) - down)).canonical();
}

/// Errors are a smooth envelope times the luck of several roundings. Long moves climb the envelope; short ones keep
/// the luck of the early roundings and try the late ones again. So moves of every length are made.
class Search {
public:
    explicit Search(const CellJob& job)
        : m_job(job),
          m_samples(job),
          m_judge(job.judge()),
          m_metric(job.shared.isGraded && !m_judge.isSoleBuiltin() ? Metric::Scaled : Metric::Ulp)
    {
        const Formula& formula = job.probe().formula;
        for (const Port& input : formula.inputs) {
            m_ranges.insert(m_ranges.end(), formula.crossesLanes() ? job.key.width.value : 1,
                            job.probe().inputs.rangeOf(input));
        }
    }

    Cell run()
    {
        constexpr Seconds roundTime{0.05};
        constexpr Seconds previewInterval{1};
        constexpr std::size_t largestRound = 1 << 20;
        learnFrom(m_samples.assess(m_job.stop));
        const Stopwatch clock;
        Stopwatch sincePreview;
        try {
            for (std::size_t size = 1 << 14; clock.elapsed() < m_job.plan.searchTime;) {
                const Stopwatch round;
                const auto reference = std::make_shared<const Reference>(m_job.probe().formula, m_job.key.width,
                                                                         nextInputs(size), m_job.stop);
                learnFrom({reference, m_judge, m_job.backend.run(m_job.kernel(), reference->inputs()).results,
                           m_job.shared.scale, m_job.stop});
                size = round.elapsed() < roundTime ? std::min(2 * size, largestRound) : size;
                m_job.progressed(std::min(1.0, clock.elapsed() / m_job.plan.searchTime));
                if (m_job.previewed && sincePreview.elapsed() > previewInterval) {
                    m_job.previewed(cell(clock.elapsed()));
                    sincePreview = {};
                }
            }
        } catch (const Cancelled&) { // NOLINT(bugprone-empty-catch): a shorter search is still a search.
        }
        return cell(clock.elapsed());
    }

private:
    Table nextInputs(std::size_t count)
    {
        constexpr std::size_t sliceSize = 4096;
        const Table& generated = m_job.shared.reference->inputs();
        const std::vector<Lead>& leads = m_leads.all();
        Table inputs = emptyTable(m_judge.calculation().inputTypes, count);
        parallelFor(count, sliceSize, [&](std::size_t begin, std::size_t end) {
            Random random(m_count + begin);
            for (std::size_t i = begin; i < end; ++i) {
                // One in five explores, from the generated samples. The others favour the worst leads.
                const bool explores = leads.empty() || random.oneIn(5);
                const std::size_t from =
                    explores ? random.upTo(rowCount(generated) - 1) : random.upTo(random.upTo(leads.size() - 1));
                for (std::size_t column = 0; column < inputs.size(); ++column) {
                    const Scalar start = explores ? generated[column][from] : leads[from].inputs[column];
                    const int binade = isFloating(start.type()) ? formatOf(start.type()).precision - 1 : 6;
                    const int longest =
                        std::min(binade + 2, static_cast<int>(std::bit_width(m_ranges[column].steps())));
                    const int shortest = explores ? longest - 4 : random.oneIn(2) ? longest - 12 : 8;
                    const bool stays = !explores && inputs.size() > 1 && random.oneIn(4);
                    inputs[column].set(
                        i,
                        stays ? start
                              : nudged(start, m_ranges[column],
                                       static_cast<int>(random.between(std::min(shortest, longest), longest)), random));
                }
            }
        });
        return inputs;
    }

    void learnFrom(const Assessment& round)
    {
        constexpr std::size_t mostOffered = 4096;
        const Table& inputs = round.reference().inputs();
        const auto lanesOf = lanesIn(inputs, m_job.kernel());
        const auto keep = [&](std::size_t sample) {
            m_kept.push_back({{rowOf(inputs, sample), rowOf(round.results().values, sample)},
                              round.errors()[sample].outcome == Outcome::Unwritten});
            if (lanesOf) {
                m_samples.setLanes(rowOf(inputs, sample), lanesOf(sample));
            }
        };
        std::vector<std::size_t> promising;
        const double threshold = m_leads.threshold();
        for (std::size_t sample = 0; sample < round.errors().size(); ++sample) {
            const SampleError& error = round.errors()[sample];
            if (error.outcome == Outcome::Measured && error.in(m_metric) > threshold) {
                promising.push_back(sample);
            }
            if (error.outcome != Outcome::Measured || error.standing > Standing::Passes) {
                countOutcome(m_counts, error.outcome);
                if (m_kindsKept.emplace(error.outcome, error.standing, error.lostNumber).second) {
                    keep(sample);
                }
            }
        }
        m_count += round.errors().size();

        const auto errorOf = [&](std::size_t sample) { return round.errors()[sample].in(m_metric); };
        const auto offered = static_cast<std::ptrdiff_t>(std::min(mostOffered, promising.size()));
        std::ranges::partial_sort(promising, promising.begin() + offered, std::greater(), errorOf);
        promising.resize(offered);
        if (!promising.empty() && (m_leads.all().empty() || errorOf(promising.front()) > m_leads.all().front().error)) {
            keep(promising.front());
        }
        std::vector<Lead> leads;
        leads.reserve(promising.size());
        for (const std::size_t sample : promising) {
            leads.push_back({rowOf(inputs, sample), rowOf(round.results().values, sample), errorOf(sample)});
        }
        m_leads.offer(std::move(leads));
    }

    Cell cell(Seconds spent)
    {
        m_samples.clearExtras();
        for (const auto& [sample, isUnwritten] : m_kept) {
            m_samples.add(sample.inputs, sample.results, isUnwritten);
        }
        for (const Lead& lead : m_leads.all()) {
            m_samples.add(lead.inputs, lead.results);
        }
        Cell result = m_samples.toCell(m_samples.assess({}), {Coverage::Searched, m_count, m_counts}, {});
        result.sweepTime = spent;
        return result;
    }

    const CellJob& m_job;
    TellingSamples m_samples;
    Judge m_judge;
    Metric m_metric;
    std::vector<Range> m_ranges;
    Leads m_leads;
    std::vector<std::pair<Lead, bool>>
        m_kept; ///< Record holders and the first of each odd kind, and if it is unwritten.
    std::set<std::tuple<Outcome, Standing, bool>> m_kindsKept;
    std::uint64_t m_count = 0;
    Counts m_counts;
};

} // namespace

Cell searchCell(const CellJob& job)
{
    return job.samplesEveryInput() ? sampleCell(job) : Search(job).run();
}

} // namespace ulpscope
