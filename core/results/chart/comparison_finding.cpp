#include "core/results/chart/comparison_finding.h"

#include "core/basics/base/text.h"
#include "core/basics/number/scalar_text.h"
#include "core/measuring/judging/summary.h"
#include "core/records/probe/probe_kind.h"
#include "core/results/chart/chart_words.h"
#include "core/results/inspection/comparison.h"
#include "core/results/inspection/conversions.h"
#include "core/results/inspection/selections.h"
#include "core/results/summary/wording.h"

#include <fmt/core.h>

namespace ulpscope {
namespace {

const char* letterOf(const ChartData& data, const Trace& trace)
{
    return data.placeOf(trace) == 0 ? "A" : "B";
}

std::string resultAt(const Trace& trace, std::size_t sample, std::size_t output)
{
    return trace.assessment->errors()[sample].outcome == Outcome::Unwritten
               ? "no result"
               : decimalText(trace.assessment->results().values[output][sample]);
}

/// As in "x = 2".
std::string inputAt(const Trace& trace, std::size_t sample)
{
    return inputsText(trace.assessment->reference().calculation().inputNames, rowOf(trace.inputs(), sample));
}

std::string exactAt(const Trace& trace, std::size_t sample, std::size_t output)
{
    const Exact exact = trace.assessment->reference().exact(sample, output);
    const ScalarType type = trace.assessment->results().values[output].type();
    return exact.hasValue()
               ? fmt::format(" The exact value is {:.{}g}.", exact.value, type == ScalarType::Double ? 18 : 9)
               : "";
}

/// A violation or a bad grade of the worse side; or empty.
std::string problemOf(const ChartData& data, std::span<const Trace> sides)
{
    const Trace& worse =
        *std::ranges::max_element(sides, {}, [&](const Trace& side) { return concernOf(data.run->find(side.key())); });
    const Figures& figures = *data.run->find(worse.key())->figures;
    const Probe& probe = data.plan()[worse.key().probe];
    if (figures.verdict == Verdict::Violates) {
        return fmt::format("{} violates the OpenCL specification. {}", letterOf(data, worse),
                           reasonText(data.plan(), *data.run->find(worse.key())));
    }
    return figures.grade > Grade::Ok
               ? fmt::format("{} {}.{}", letterOf(data, worse), harmText(figures, probe, worse.key().width),
                             figures.isFormulasFault() ? " The formula is the cause, not the device." : "")
               : "";
}

std::string shareThatDiffers(const ChartData& data, const TraceComparison& comparison)
{
    const Disagreement found = data.exactCount.value_or(comparison.disagreement);
    const std::string inputs = counted(found.compared, "input") + (data.zoom.empty() ? "" : " in view");
    return found.differing > 0   ? fmt::format("A and B differ on {} of {}.", percentText(found.share()), inputs)
           : comparison.farthest ? fmt::format("A and B differ, though on none of {} that were sampled.", inputs)
                                 : fmt::format("A and B give the same bits on all {}.", inputs);
}

std::string widestGap(const Trace& a, const Trace& b, Metric metric)
{
    const std::vector<Amount> gaps = distanceAmounts(a, b, metric);
    const auto widest =
        std::ranges::max_element(gaps, {}, [](const Amount& gap) { return std::pair(gap.anomaly, gap.value); });
    if (widest == gaps.end() || (widest->anomaly == Anomaly::None && widest->value <= 0.0)) {
        return "";
    }
    const std::size_t sample = widest - gaps.begin();
    const std::size_t other = counterpartOf(a, sample, b).value();
    const std::size_t output = gapBetween(a, sample, b, other).output;
    return fmt::format("The gap is widest at {}: A gives {} and B gives {}.{}", inputAt(a, sample),
                       resultAt(a, sample, output), resultAt(b, other, output), exactAt(a, sample, output));
}

std::string largestError(const ChartData& data, const Trace& side, Metric metric)
{
    const auto sample = side.assessment->worst(metric == Metric::Scaled ? metric : Metric::Ulp);
    const std::string inputs =
        counted(data.zoom.empty() ? data.run->find(side.key())->figures->count : side.size(), "input");
    if (!sample || side.assessment->certified(*sample).in(Metric::Absolute) == 0) {
        return fmt::format("{} has no error on {}.", letterOf(data, side), inputs);
    }
    const std::size_t output = side.assessment->errors()[*sample].output;
    return fmt::format("Of {}, {} is furthest off at {}, where it gives {}.{}", inputs, letterOf(data, side),
                       inputAt(side, *sample), resultAt(side, *sample, output), exactAt(side, *sample, output));
}

/// What the probe's kind has to say about each side; often nothing.
std::string kindsOutcome(const ChartData& data, std::span<const Trace> sides)
{
    std::vector<std::string> sentences;
    for (const Trace& side : sides) {
        const Figures& figures = *data.run->find(side.key())->figures;
        const Formula& formula = data.plan()[side.key().probe].formula;
        if (std::string own = kindOf(formula).captionText(formula, figures, letterOf(data, side)); !own.empty()) {
            sentences.push_back(std::move(own));
        }
    }
    return join(sentences, " ");
}

} // namespace

std::string comparisonFinding(const Chart& chart)
{
    const ChartData& data = *chart.chartData;
    const std::span<const Trace> sides = std::span(data.traces).first(data.isComparison() ? 2 : 1);
    const std::string problem = data.zoom.empty() ? problemOf(data, sides) : "";
    std::vector<std::string> sentences{problem};
    if (const std::string behaviour = behaviourWords(data); !behaviour.empty()) {
        sentences.insert(sentences.end(), {behaviour, portableWords(data)});
    } else if (const std::string own = kindsOutcome(data, sides); !own.empty()) {
        sentences.push_back(own);
    } else if (data.isComparison()) {
        sentences.insert(sentences.end(), {shareThatDiffers(data, compare(sides[0], sides[1])),
                                           problem.empty() ? widestGap(sides[0], sides[1], chart.metric) : ""});
    } else if (problem.empty()) {
        sentences.push_back(largestError(data, sides.front(), chart.metric));
    }
    const Figures& figures = *data.run->find(sides.front().key())->figures;
    sentences.push_back(figures.scale && data.zoom.empty() ? outsideDomainText(figures) : "");
    sentences.emplace_back(figures.coverage == Coverage::Partial ? "The sweep is unfinished." : "");
    std::erase(sentences, "");
    return join(sentences, " ");
}

} // namespace ulpscope
