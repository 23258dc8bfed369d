#include "core/results/inspection/chart_data.h"

#include "core/basics/base/text.h"
#include "core/records/probe/probe_kind.h"
#include "core/results/answers/answer_words.h"
#include "core/results/inspection/comparison.h"
#include "core/results/inspection/selections.h"
#include "core/results/summary/wording.h"

#include <fmt/core.h>

#include <algorithm>

namespace ulpscope {
namespace {

Trace traceOf(const ChartData& chartData, const Cell& cell, Inspector& inspector, const std::stop_token& stop)
{
    const Probe& probe = chartData.plan()[cell.key.probe];
    Trace trace{{cell.key}, inspector.assess(chartData.plan(), cell, stop)};
    const auto& reference = trace.assessment->sharedReference();
    const auto sibling = std::ranges::find_if(chartData.traces, [&](const Trace& other) {
        return other.assessment->sharedReference() == reference &&
               other.assessment->scale() == trace.assessment->scale();
    });
    trace.ieee = sibling != chartData.traces.end()
                     ? sibling->ieee
                     : std::make_shared<const Assessment>(Assessment::ofIeee(reference, probe.formula, cell.key.width,
                                                                             trace.assessment->scale(), stop));
    trace.comparesPayloads = traitsOf(probe.formula).comparesPayloads;
    if (!cell.extraInputs.empty()) {
        trace.isPicked.assign(trace.size(), true);
        for (const auto& pair :
             commonRows(trace.inputs(), generateInputs(probe.inputs, probe.formula, cell.key.width))) {
            trace.isPicked[pair.first] = false;
        }
    }
    return trace;
}

} // namespace

std::string ChartData::nameOf(const Trace& trace, bool mayNameProbe) const
{
    const bool panelNamesProbe = selection.arrangement == Selection::Arrangement::ByProbe;
    const bool probesVary =
        mayNameProbe && !panelNamesProbe && std::ranges::any_of(selection.cells, [&](const CellKey& key) {
            return key.probe != trace.key().probe || key.width != trace.key().width;
        });
    if (selection.arrangement == Selection::Arrangement::Compare) {
        const CellKey& key = trace.key();
        const bool isOtherProbe =
            key.probe != selection.cells.front().probe || key.width != selection.cells.front().width;
        return (isOtherProbe ? probeTitle(plan()[key.probe], key.width) + " on " : "") +
               subjectName(plan()[key.device], key.options);
    }
    std::vector<std::pair<std::string, std::vector<std::string>>> owners;
    for (const CellKey& key : trace.cells) {
        std::string owner = plan()[key.device].label;
        if (probesVary) {
            owner = fmt::format("{} on {}", probeTitle(plan()[key.probe], key.width), owner);
        }
        if (owners.empty() || owners.back().first != owner) {
            owners.emplace_back(owner, std::vector<std::string>());
        }
        owners.back().second.push_back(key.options.label());
    }
    if (selection.arrangement == Selection::Arrangement::ByDevice && !probesVary) {
        return join(owners.front().second, ", ");
    }
    const bool isPlain =
        std::ranges::all_of(selection.cells, [](const CellKey& key) { return key.options.flags().empty(); });
    std::vector<std::string> names;
    names.reserve(owners.size());
    for (const auto& [owner, labels] : owners) {
        names.push_back(isPlain ? owner : fmt::format("{} ({})", owner, join(labels, ", ")));
    }
    return join(names, " = ");
}

std::size_t ChartData::placeOf(const Trace& trace) const
{
    const bool goesBySide = selection.arrangement == Selection::Arrangement::ByProbe;
    const auto isOwn = [&](const CellKey& key) {
        return goesBySide ? key.device == trace.key().device && key.options == trace.key().options : key == trace.key();
    };
    return std::ranges::find_if(selection.cells, isOwn) - selection.cells.begin();
}

std::optional<FileLine> ChartData::lineOf(const Trace& trace, std::size_t sample) const
{
    const std::shared_ptr<const GivenRows>& rows = plan()[trace.key().probe].inputs.rows;
    return rows ? std::optional(rows->lineOf(trace.givenRows.empty() ? sample : trace.givenRows[sample]))
                : std::nullopt;
}

ChartData chartDataOf(std::shared_ptr<const Run> run, Selection selection, Inspector& inspector,
                      const std::stop_token& stop)
{
    using enum Selection::Arrangement;
    ChartData chartData{std::move(run), std::move(selection)};
    const Selection::Arrangement arrangement = chartData.selection.arrangement;
    for (const CellKey& key : chartData.selection.cells) {
        const Cell* cell = chartData.run->find(key);
        if (!cell || !cell->figures) {
            continue;
        }
        const auto twin = std::ranges::find_if(chartData.traces, [&](const Trace& trace) {
            return (arrangement == Overlay || arrangement == ByProbe ||
                    (arrangement == ByDevice && trace.key().device == key.device)) &&
                   areComparable(chartData.plan(), trace.key(), key) &&
                   areAlike(*chartData.run->find(trace.key()), *cell);
        });
        if (twin != chartData.traces.end()) {
            twin->cells.push_back(key);
        } else {
            chartData.traces.push_back(traceOf(chartData, *cell, inspector, stop));
        }
    }
    return chartData;
}

bool areAlike(const Cell& first, const Cell& second)
{
    const Figures& a = *first.figures;
    const Figures& b = *second.figures;
    // The same bits may break a rule under one option set and not under another.
    const bool oneViolates = a.verdict == Verdict::Violates || b.verdict == Verdict::Violates;
    return a.fingerprint == b.fingerprint && a.excluded == b.excluded && first.extraInputs == second.extraInputs &&
           first.results.unwritten == second.results.unwritten &&
           (!oneViolates || (a.reason == b.reason && a.proof == b.proof));
}

Metric naturalMetric(const Probe& probe)
{
    const Formula& formula = probe.formula;
    return isCompound(formula) && isGraded(probe.inputs, formula) ? Metric::Scaled : Metric::Ulp;
}

std::string metricTitle(Metric metric)
{
    return metric == Metric::Ulp ? "error in ULP" : fmt::format("{} error", nameOf(metric));
}

} // namespace ulpscope
