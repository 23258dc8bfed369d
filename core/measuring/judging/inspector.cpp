#include "core/measuring/judging/inspector.h"

#include "core/basics/number/matching_rows.h"

#include "core/measuring/judging/summary.h"
#include <algorithm>
#include <utility>

namespace ulpscope {
namespace {

/// The generated and the extra inputs together. Without extras there is no order, and a file's equal rows all stay.
MergedRows storedInputs(const Probe& probe, const Cell& cell)
{
    Table inputs = generateInputs(probe.inputs, probe.formula, cell.key.width);
    if (cell.results.values.empty() || cell.results.values.front().size() != rowCount(inputs)) {
        throw InputError("The run is damaged: a cell's results do not match its inputs.");
    }
    if (cell.extraInputs.empty()) {
        return {std::move(inputs), {}};
    }
    return mergeRows(std::move(inputs), unpack(cell.extraInputs));
}

Results storedResults(const Cell& cell, const std::vector<std::size_t>& order)
{
    return order.empty() ? cell.results.unpack()
                         : mergeResults(cell.results.unpack(), cell.extraResults.unpack(), order);
}

} // namespace

StoredSamples StoredSamples::of(const Probe& probe, const Cell& cell)
{
    auto [inputs, order] = storedInputs(probe, cell);
    return {std::move(inputs), storedResults(cell, order)};
}

Inspector::Remembered Inspector::referenceFor(const Probe& probe, const Cell& cell, const std::stop_token& stop)
{
    constexpr std::size_t mostRemembered = 6;
    const Formula& formula = probe.formula;
    const ReferenceKey key{formula.plainText(),
                           formula.syntax,
                           formula.ownKernel,
                           formula.type,
                           formula.crossesLanes() ? cell.key.width : Width(1),
                           probe.inputs,
                           cell.extraInputs};
    const std::scoped_lock lock(m_mutex);
    if (const auto known = std::ranges::find(m_recent, key, &Remembered::key); known != m_recent.end()) {
        m_recent.splice(m_recent.begin(), m_recent, known);
        return m_recent.front();
    }
    auto [inputs, order] = storedInputs(probe, cell);
    m_recent.push_front(
        {key, std::make_shared<const Reference>(formula, cell.key.width, std::move(inputs), stop), std::move(order)});
    if (m_recent.size() > mostRemembered) {
        m_recent.pop_back();
    }
    return m_recent.front();
}

std::shared_ptr<const Assessment> Inspector::assess(const Plan& plan, const Cell& cell, const std::stop_token& stop,
                                                    std::optional<double> scale)
{
    const Probe& probe = plan[cell.key.probe];
    const Remembered remembered = referenceFor(probe, cell, stop);
    Results results = storedResults(cell, remembered.order);
    return std::make_shared<const Assessment>(
        remembered.reference, Judge(probe.formula, cell.key.width, plan[cell.key.device].claims, cell.key.options),
        std::move(results), scale.value_or(cell.figures->scale.value_or(0)), stop);
}

Figures Inspector::judge(const Plan& plan, const Cell& cell, const std::stop_token& stop)
{
    const Probe& probe = plan[cell.key.probe];
    const Figures& stored = *cell.figures;
    const std::shared_ptr<const Assessment> assessment = assess(plan, cell, stop);
    const Table& inputs = assessment->reference().inputs();
    Provenance provenance{.coverage = stored.coverage,
                          .count = stored.count,
                          .isGraded = stored.scale.has_value(),
                          .lanesOf = lanesIn(inputs, probe.formula, cell.key.width),
                          .rows = probe.inputs.rows.get(),
                          .printPrecision = plan[cell.key.device].printPrecision};
    if (provenance.lanesOf && !cell.extraInputs.empty()) {
        // Only the witnesses remember in which work-item an extra input ran.
        provenance.lanesOf = [&](std::size_t sample) {
            for (const auto* witness : {&stored.proof, &stored.worst, &stored.worstScaled, &stored.nonFiniteWitness}) {
                if (*witness && (*witness)->inputs == rowOf(inputs, sample)) {
                    return (*witness)->lanes;
                }
            }
            return std::vector<Row>();
        };
    }
    if (stored.count != rowCount(inputs)) {
        // A sweep keeps a sample of each kind of outcome, so mismatches of which none is left are now undefined.
        Counts& counts = provenance.excluded.emplace(stored.excluded);
        const auto outcomes =
            std::span(assessment->tally().outcomes).subspan(static_cast<std::size_t>(Outcome::WrongSpecial), 3);
        if (std::ranges::max(outcomes) == 0) {
            counts.undefined += std::exchange(counts.specialMismatches, 0);
        }
    }
    Figures figures = summarise(*assessment, provenance, stop);
    figures.ieeeScaledError = stored.ieeeScaledError;
    figures.timePerValue = stored.timePerValue;
    return figures;
}

} // namespace ulpscope
