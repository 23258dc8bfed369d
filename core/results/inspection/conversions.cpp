#include "core/results/inspection/conversions.h"

#include "core/basics/base/text.h"
#include "core/kinds/conversion/out_of_range.h"
#include "core/records/probe/probe_kind.h"

#include <fmt/core.h>

#include <algorithm>
#include <numeric>

namespace ulpscope {
namespace {

std::optional<Conversion> portableOf(const Probe& probe)
{
    return traitsOf(probe.formula).chartsResults ? soleConversion(probe.formula)->portable() : std::nullopt;
}

/// From an input that is defined towards one that need not be, the last that is.
Scalar lastDefined(const Conversion& conversion, Scalar inside, Scalar outside)
{
    if (conversion.resultFor(outside)) {
        return outside;
    }
    for (;;) {
        const Scalar middle =
            Scalar::atOrdinal(inside.type(), Ordinal(std::midpoint(inside.ordinal().value, outside.ordinal().value)));
        if (middle == inside) {
            return inside;
        }
        (conversion.resultFor(middle) ? inside : outside) = middle;
    }
}

} // namespace

std::optional<Range> windowOf(const Probe& probe, const Zoom& zoom)
{
    if (!traitsOf(probe.formula).chartsResults) {
        return std::nullopt;
    }
    const Port& input = probe.formula.inputs.front();
    const InputSet inputs = zoomedInputs(probe, zoom);
    if (inputs.ranges.contains(input.name)) {
        const Range& asked = inputs.ranges.at(input.name);
        return asked.isFinite() ? std::optional(asked) : std::nullopt;
    }
    const ScalarType destination = soleConversion(probe.formula)->to;
    const Wide size = highestOf(destination) - lowestOf(destination) + 1;
    const auto held = [&](Wide value) {
        return Scalar::rounded(input.type, std::clamp(value, lowestOf(input.type), highestOf(input.type)));
    };
    return Range{held(lowestOf(destination) - 2 * size), held(lowestOf(destination) + 3 * size)};
}

std::optional<Range> definedPartOf(const Range& range, const Conversion& conversion)
{
    // Every destination holds 0, so the defined inputs are one stretch around it.
    const Scalar nearestZero =
        Scalar::rounded(range.low.type(), std::clamp(0.0L, range.low.value(), range.high.value()));
    if (!conversion.resultFor(nearestZero)) {
        return std::nullopt;
    }
    return Range{lastDefined(conversion, nearestZero, range.low), lastDefined(conversion, nearestZero, range.high)};
}

Selection withPortableSpelling(const Plan& plan, Selection selection)
{
    if (selection.cells.empty()) {
        return selection;
    }
    const CellKey first = selection.cells.front();
    const Probe& probe = plan[first.probe];
    const auto isInRow = [&](const CellKey& key) { return key.probe == first.probe && key.width == first.width; };
    if (!traitsOf(probe.formula).chartsResults || !std::ranges::all_of(selection.cells, isInRow)) {
        return selection;
    }
    const std::optional<Conversion> wanted = portableOf(probe);
    const auto portable = std::ranges::find_if(plan.probes, [&](const Probe& other) {
        return wanted && traitsOf(other.formula).chartsResults && soleConversion(other.formula) == wanted;
    });
    if (portable != plan.probes.end()) {
        for (CellKey key : std::vector(selection.cells)) {
            key.probe = ProbeId(portable - plan.probes.begin());
            selection.cells.push_back(std::move(key));
        }
    }
    if (portable != plan.probes.end() || selection.arrangement == Selection::Arrangement::ByDevice) {
        selection.arrangement = Selection::Arrangement::ByProbe;
    }
    return selection;
}

std::string outOfRangeWords(const ChartData& chartData)
{
    const ProbeId probe = chartData.traces.front().key().probe;
    std::vector<std::string> habits;
    const OutOfRange* last = nullptr;
    for (const Trace& trace : chartData.traces) {
        const auto* beyond = chartData.run->find(trace.key())->figures->ownAs<OutOfRange>();
        if (beyond && trace.key().probe == probe) {
            constexpr std::array verbs{"wraps", "clamps", "gives one constant", "follows no one rule"};
            habits.push_back(
                fmt::format("{} on {}", verbs[static_cast<std::size_t>(beyond->behaviour)], chartData.nameOf(trace)));
            last = beyond;
        }
    }
    return !last                ? ""
           : habits.size() == 1 ? last->text() + " Any result is allowed there."
                                : fmt::format("Out of range it {}. Any result is allowed there.", listInWords(habits));
}

std::string portableWords(const ChartData& chartData)
{
    const ProbeId probe = chartData.traces.front().key().probe;
    const std::optional<Conversion> portable = portableOf(chartData.plan()[probe]);
    if (!portable) {
        return {};
    }
    std::vector<const Trace*> traces;
    for (const Trace& trace : chartData.traces) {
        if (soleConversion(chartData.plan()[trace.key().probe].formula) == portable) {
            traces.push_back(&trace);
        }
    }
    const char* agreement = traces.size() > 1                                     ? ", though here even that differs"
                            : !traces.empty() && traces.front()->cells.size() > 1 ? ", on which they all agree"
                                                                                  : "";
    return fmt::format("The portable spelling is {}{}.", portable->name(), agreement);
}

} // namespace ulpscope
