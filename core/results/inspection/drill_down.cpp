#include "core/results/inspection/drill_down.h"

#include "core/basics/base/parallel.h"
#include "core/basics/base/text.h"
#include "core/basics/number/scalar_text.h"
#include "core/measuring/judging/summary.h"
#include "core/records/probe/probe_kind.h"
#include "core/results/inspection/conversions.h"
#include "core/results/inspection/reduction.h"

#include <fmt/core.h>

#include <algorithm>

namespace ulpscope {
namespace {

constexpr std::size_t mostRows = 200;

/// A violation comes before a lost number, and that before any error.
using Badness = std::tuple<bool, bool, double>;

Badness badnessOf(const SampleError& error, Metric metric)
{
    const Amount amount = amountOf(error, metric);
    return {error.conformance == Conformance::Violates, amount.anomaly >= Anomaly::Infinite, amount.value.value_or(0)};
}

bool departsFromIeee(const Trace& trace, std::size_t sample)
{
    if (trace.comparesPayloads) {
        return trace.assessment->results().values[0][sample] != trace.inputs()[0][sample];
    }
    // Where nothing is defined, IEEE arithmetic has no answer to disagree with.
    return trace.assessment->errors()[sample].outcome != Outcome::Undefined &&
           gapBetween(*trace.assessment, sample, *trace.ieee, sample).differs;
}

/// An input, by the first trace that holds it.
struct Candidate {
    const Trace* trace = nullptr;
    std::size_t sample = 0;
    Badness badness;
    std::uint64_t gap = 0; ///< Ranks a conversion's results out of range, none of which has an error.
};

class Driller {
public:
    Driller(const ChartData& chartData, const Region& region, Metric metric, std::stop_token stop)
        : m_chartData(chartData),
          m_region(region),
          m_metric(metric),
          m_stop(std::move(stop)),
          m_key(chartData.traces[region.traces.front()].key()),
          m_probe(chartData.plan()[m_key.probe]),
          m_ranksByGap(region.traces.size() == 2 && traitsOf(m_probe.formula).chartsResults),
          m_ranges(region.ranges)
    {
        for (const std::size_t index : region.traces) {
            const Trace& trace = *m_traces.emplace_back(&chartData.traces[index]);
            // Only the samples of one launch can be laid out in vectors again.
            const bool isOneLaunch = chartData.zoom.empty() && trace.isPicked.empty();
            m_lanesOf.push_back(isOneLaunch ? lanesIn(trace.inputs(), m_probe.formula, trace.key().width) : nullptr);
        }
        m_ranges.insert(chartData.zoom.begin(), chartData.zoom.end());
        for (std::size_t input = 0; input < m_probe.formula.inputs.size(); ++input) {
            const InputAxis& axis = m_axes.emplace_back(m_probe, m_key.width, input, m_ranges);
            if (m_ranges.contains(axis.inputName())) {
                m_narrowed.push_back(axis);
            }
        }
    }

    DrillDown list()
    {
        const Calculation& calculation = m_traces.front()->assessment->reference().calculation();
        DrillDown result{calculation.inputNames, calculation.outputNames, {}, m_metric};
        result.traces = m_region.traces;
        result.given = m_probe.inputs.rows;
        result.comparesPayloads = m_traces.front()->comparesPayloads;
        const bool widthsVary =
            std::ranges::any_of(m_traces, [&](const Trace* trace) { return trace->key().width != m_key.width; });
        for (const Trace* trace : m_traces) {
            const bool isDevicesOnly = isByDevice() && m_traces.size() == 1;
            result.traceNames.push_back(isDevicesOnly ? m_chartData.plan()[m_key.device].label
                                                      : m_chartData.nameOf(*trace, widthsVary));
        }
        for (std::size_t input = 0; input < m_axes.size(); ++input) {
            if (m_probe.inputs.rangeOf(m_probe.formula.inputs[input]).steps() == 0) {
                result.fixedInputs.push_back(m_axes[input].column());
            }
        }
        gather();
        const std::size_t found = m_candidates.size();
        for (const Candidate& candidate : m_region.around.empty() ? worstInputs() : nearestInputs()) {
            throwIfStopped(m_stop);
            result.rows.push_back(rowAt(candidate));
        }
        if (m_region.around.empty()) {
            std::ranges::stable_sort(result.rows, std::greater(), [&](const InputRow& row) {
                Badness worst;
                for (const std::optional<DeviceResult>& reading : row.readings) {
                    worst = reading ? std::max(worst, badnessOf(reading->error, m_metric)) : worst;
                }
                const std::uint64_t gap = m_ranksByGap && row.gap ? row.gap->steps.value_or(0) : 0;
                return std::tuple(worst, gap,
                                  ~row.inputs.front().ordinal().value); // Of equals, the lowest input first.
            });
            result.rows.resize(std::min(result.rows.size(), mostRows));
        }
        result.sentence = m_region.around.empty() ? countSentence(found) : nearnessSentence(result);
        return result;
    }

private:
    bool isByDevice() const { return m_chartData.selection.arrangement == Selection::Arrangement::ByDevice; }

    /// Walks all traces' samples together, in ascending order.
    void gather()
    {
        std::vector<std::size_t> next(m_traces.size());
        std::vector<std::size_t> holders;
        for (;;) {
            holders.clear();
            for (std::size_t t = 0; t < m_traces.size(); ++t) {
                if (next[t] == m_traces[t]->size()) {
                    continue;
                }
                const auto order = holders.empty() ? std::strong_ordering::less
                                                   : compareRows(m_traces[t]->inputs(), next[t],
                                                                 m_traces[holders[0]]->inputs(), next[holders[0]]);
                if (std::is_lt(order)) {
                    holders.clear();
                }
                if (std::is_lteq(order)) {
                    holders.push_back(t);
                }
            }
            if (holders.empty()) {
                return;
            }
            consider(holders, next);
            for (const std::size_t t : holders) {
                ++next[t];
            }
        }
    }

    void consider(const std::vector<std::size_t>& holders, const std::vector<std::size_t>& samples)
    {
        Candidate candidate{m_traces[holders[0]], samples[holders[0]]};
        const Trace& first = *candidate.trace;
        if (!std::ranges::all_of(m_narrowed,
                                 [&](const InputAxis& axis) {
                                     return axis.range().contains(first.inputs()[axis.column()][candidate.sample]);
                                 }) ||
            !admitsResult(m_ranges, first.ieee->results().values.front()[candidate.sample])) {
            return;
        }
        bool disagrees = false;
        for (const std::size_t t : holders) {
            const Trace& own = *m_traces[t];
            disagrees =
                disagrees || (holders.size() == 1 ? departsFromIeee(own, samples[t])
                                                  : gapBetween(own, samples[t], first, candidate.sample).differs);
            if (m_ranksByGap) {
                candidate.gap = gapBetween(own, samples[t], first, candidate.sample).steps.value_or(0);
            }
            candidate.badness = std::max(candidate.badness, badnessOf(own.assessment->errors()[samples[t]], m_metric));
        }
        ++m_inRegion;
        m_disagreeing += disagrees ? 1 : 0;
        m_someAreLone = m_someAreLone || holders.size() < m_traces.size();
        if (disagrees || m_region.includesAgreeing || !m_region.around.empty()) {
            m_candidates.push_back(candidate);
        }
    }

    std::vector<Candidate> firstOfCandidates(auto isBefore)
    {
        const auto end = m_candidates.begin() + static_cast<std::ptrdiff_t>(std::min(mostRows, m_candidates.size()));
        std::ranges::partial_sort(m_candidates, end, isBefore);
        return {m_candidates.begin(), end};
    }

    std::vector<Candidate> worstInputs()
    {
        std::vector<Candidate> rows = firstOfCandidates([](const Candidate& a, const Candidate& b) {
            return std::tie(b.badness, b.gap, a.sample) < std::tie(a.badness, a.gap, b.sample);
        });
        // Estimates may rank a cell's certified worst input a little too low.
        for (const Trace* trace : m_traces) {
            for (const Witness* witness : witnessesOf(*trace)) {
                const auto sample = findRow(trace->inputs(), witness->inputs);
                const auto isWitness = [&](const Candidate& candidate) {
                    return std::is_eq(
                        compareRows(candidate.trace->inputs(), candidate.sample, trace->inputs(), *sample));
                };
                if (!sample || std::ranges::any_of(rows, isWitness)) {
                    continue;
                }
                if (const auto found = std::ranges::find_if(m_candidates, isWitness); found != m_candidates.end()) {
                    rows.push_back(*found);
                }
            }
        }
        return rows;
    }

    std::vector<Candidate> nearestInputs()
    {
        const auto distanceOf = [&](const Candidate& candidate) {
            Wide steps = 0;
            for (std::size_t input = 0; input < m_region.around.size(); ++input) {
                const Scalar value = candidate.trace->inputs()[m_axes[input].column()][candidate.sample];
                steps += std::fabs(static_cast<Wide>(value.ordinal().value) - m_region.around[input].ordinal().value);
            }
            return steps;
        };
        return firstOfCandidates([&](const Candidate& a, const Candidate& b) { return distanceOf(a) < distanceOf(b); });
    }

    std::vector<const Witness*> witnessesOf(const Trace& trace) const
    {
        const Figures& figures = *m_chartData.run->find(trace.key())->figures;
        std::vector<const Witness*> witnesses;
        for (const auto* witness : {&figures.proof, &figures.worst, &figures.worstScaled, &figures.nonFiniteWitness}) {
            if (*witness) {
                witnesses.push_back(&**witness);
            }
        }
        return witnesses;
    }

    InputRow rowAt(const Candidate& candidate) const
    {
        const Row inputs = rowOf(candidate.trace->inputs(), candidate.sample);
        InputRow row{.inputs = inputs, .line = m_chartData.lineOf(*candidate.trace, candidate.sample)};
        std::vector<std::size_t> samples;
        for (const Trace* trace : m_traces) {
            std::optional<DeviceResult>& reading = row.readings.emplace_back();
            const auto sample = counterpartOf(*candidate.trace, candidate.sample, *trace);
            if (!sample) {
                continue;
            }
            reading = DeviceResult::of(*trace->assessment, *sample);
            if (const auto& lanesOf = m_lanesOf[row.readings.size() - 1]) {
                reading->lanes = lanesOf(*sample);
            }
            for (const Witness* witness : witnessesOf(*trace)) {
                if (witness->inputs == inputs) {
                    reading->lanes = witness->lanes;
                }
            }
            if (samples.empty()) {
                row.exact = exactTexts(*trace->assessment, *sample);
                row.ieee = DeviceResult::of(*trace->ieee, *sample);
            }
            samples.push_back(*sample);
        }
        if (m_traces.size() == 2 && samples.size() == 2) {
            row.gap = gapBetween(*m_traces[0], samples[0], *m_traces[1], samples[1]);
        }
        return row;
    }

    std::string placeWords() const
    {
        std::vector<std::string> parts;
        const auto add = [&](const std::string& name, const Range& range) {
            parts.push_back(fmt::format("{} from {} to {}", name, decimalText(range.low), decimalText(range.high)));
        };
        for (const InputAxis& axis : m_axes) {
            if (m_region.ranges.contains(axis.inputName())) {
                add(axis.inputName(), axis.range());
            }
        }
        if (m_region.ranges.contains(resultAxisName)) {
            add(resultAxisName, m_region.ranges.at(resultAxisName));
        }
        return parts.empty() ? "in view" : "with " + listInWords(parts);
    }

    std::string countSentence(std::size_t found) const
    {
        if (m_inRegion == 0) {
            return fmt::format("There is no measured input {}.", placeWords());
        }
        const std::string rivals =
            fmt::format("{}{}",
                        m_traces.size() == 1 ? "with IEEE"
                        : m_someAreLone      ? "between the cells, or with IEEE where one alone kept it"
                                             : "between the cells",
                        isByDevice() ? " on " + m_chartData.plan()[m_key.device].label : "");
        const char* noun = m_probe.inputs.rows ? "row" : m_traces.front()->isPicked.empty() ? "input" : "kept input";
        const std::string inputs = fmt::format("the {} {}", counted(m_inRegion, noun), placeWords());
        const std::string cut = found > mostRows ? fmt::format(" The worst {}{} are listed.", mostRows,
                                                               m_region.includesAgreeing ? " of all" : "")
                                                 : "";
        return fmt::format("{} of {} {} {}.{}", m_disagreeing == 0 ? "None" : withThousands(m_disagreeing), inputs,
                           m_disagreeing > 1 ? "disagree" : "disagrees", rivals, cut);
    }

    std::string nearnessSentence(const DrillDown& result) const
    {
        std::vector<std::string> parts;
        bool isHeld = !result.rows.empty();
        for (std::size_t input = 0; input < m_region.around.size(); ++input) {
            parts.push_back(m_axes[input].inputName() + " = " + decimalText(m_region.around[input]));
            isHeld = isHeld && result.rows.front().inputs[m_axes[input].column()] == m_region.around[input];
        }
        return join(parts, ", ") +
               (isHeld ? ", then its nearest neighbours." : " is not among the samples. The nearest come first.");
    }

    const ChartData& m_chartData;
    const Region& m_region;
    Metric m_metric;
    std::stop_token m_stop;
    const CellKey& m_key;
    const Probe& m_probe;
    bool m_ranksByGap;
    Zoom m_ranges;
    std::vector<const Trace*> m_traces;
    std::vector<std::function<std::vector<Row>(std::size_t)>> m_lanesOf; ///< For each trace; some are empty.
    std::vector<InputAxis> m_axes;
    std::vector<InputAxis> m_narrowed;
    std::vector<Candidate> m_candidates;
    std::uint64_t m_inRegion = 0;
    std::uint64_t m_disagreeing = 0;
    bool m_someAreLone = false;
};

} // namespace

DrillDown drillDown(const ChartData& chartData, const Region& region, Metric metric, const std::stop_token& stop)
{
    return Driller(chartData, region, metric, stop).list();
}

Row parseInputs(std::string_view text, const Formula& formula)
{
    const std::vector<std::string> values = split(text, ',');
    if (values.size() > formula.inputs.size()) {
        throw InputError(fmt::format("The probe has only {}. A decimal is written with a point, as in 1.5.",
                                     counted(formula.inputs.size(), "input")));
    }
    Row row;
    for (const std::string& value : values) {
        row.push_back(parseScalar(value, formula.inputs[row.size()].type));
    }
    return row;
}

} // namespace ulpscope
