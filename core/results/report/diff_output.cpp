#include "core/results/report/diff_output.h"

#include "core/basics/base/text.h"
#include "core/basics/number/scalar_text.h"
#include "core/measuring/judging/summary.h"
#include "core/results/compare/cell_change.h"
#include "core/results/report/json_parts.h"
#include "core/results/summary/wording.h"

#include <fmt/core.h>

namespace ulpscope {
namespace {

using json::Json, json::orNull;

Json answeredJson(const std::optional<Answered>& answered)
{
    if (!answered) {
        return {};
    }
    Json bits = Json::array();
    std::ranges::transform(answered->results, std::back_inserter(bits), bitsText);
    return {{"bits", bits}, {"ulp", answered->error ? Json(answered->error->value) : Json()}};
}

Json sideJson(const Run& both, const std::optional<CellKey>& key)
{
    if (!key) {
        return {};
    }
    const Cell& cell = *both.find(*key);
    const Figures figures = cell.figures.value_or(Figures());
    return {{"device", localId(key->device).value},
            {"driver_version", both.plan[key->device].driverVersion},
            {"status", nameOf(cell.status)},
            {"max_ulp", figures.maxUlp ? Json(figures.maxUlp->value) : Json()},
            {"scaled_error", orNull(figures.scaledError)},
            {"grade", figures.grade ? Json(nameOf(*figures.grade)) : Json()},
            {"verdict", nameOf(figures.verdict)}};
}

Json resultsJson(const ChangedResults& found, const Formula& formula)
{
    if (found.count == 0) {
        return {};
    }
    Json listed = Json::array();
    for (const ChangedResult& result : found.listed) {
        listed.push_back({{"inputs", json::inputsOf(formula, {result.inputs})},
                          {"old", answeredJson(result.before)},
                          {"new", answeredJson(result.after)},
                          {"steps", orNull(result.steps)},
                          {"change", nameOf(result.change)},
                          {"inferred", result.isInferred}});
    }
    Json ranges = Json::array();
    for (const auto& [from, to] : found.stretches) {
        ranges.push_back({{"from", json::inputsOf(formula, {from})}, {"to", json::inputsOf(formula, {to})}});
    }
    return {{"compared", found.compared},
            {"changed", found.count},
            {"is_lower_bound", found.unequalBins > 0 && !found.accountsForHashes},
            {"farther", found.farther},
            {"nearer", found.nearer},
            {"listed", listed},
            {"unequal_bins", found.bins > 0 ? Json(found.unequalBins) : Json()},
            {"ranges", ranges}};
}

} // namespace

std::string changeTitle(const RunDiff& diff, const CellChange& change)
{
    const CellKey& key = change.key();
    const Plan& plan = diff.both->plan;
    std::string device = plan[key.device].label;
    if (const std::string part = partSuffix(change.after ? diff.newName : diff.oldName); device.ends_with(part)) {
        device.resize(device.size() - part.size());
    }
    return fmt::format("{} on {}{}", probeTitle(plan[key.probe], key.width), device,
                       key.options.flags().empty() ? "" : " with " + key.options.text());
}

TextRows changedResultTable(const RunDiff& diff, const CellChange& change)
{
    if (change.results.listed.empty()) {
        return {};
    }
    const std::vector<std::string> names =
        lower(diff.both->plan[change.key().probe].formula, change.key().width).inputNames;
    TextRows rows{{"input", diff.oldName, diff.newName, "steps apart", ""}};
    for (const ChangedResult& result : change.results.listed) {
        rows.push_back({inputsText(names, result.inputs), answeredText(result.before), answeredText(result.after),
                        result.steps ? withThousands(*result.steps) : "-",
                        fmt::format("{}{}", nameOf(result.change), result.isInferred ? ", inferred" : "")});
    }
    return rows;
}

std::string diffText(const RunDiff& diff)
{
    constexpr std::size_t mostRows = 4;
    constexpr std::size_t mostAlone = 10;
    const bool listsLoneCells = diff.count(Change::Added) + diff.count(Change::Removed) <= mostAlone;
    std::string text;
    for (const CellChange& change : diff.changes) {
        if (change.change > Change::Different && !listsLoneCells) {
            continue;
        }
        text += fmt::format("{}: {}\n  {}\n", nameOf(change.change), changeTitle(diff, change), change.sentence);
        TextRows rows = changedResultTable(diff, change);
        rows.resize(std::min(rows.size(), mostRows));
        text += (change.results.count > 1 ? aligned(rows, "    ") : "") + "\n";
    }
    for (const std::string& remark : diff.remarks) {
        text += remark + "\n";
    }
    return text + diff.sentence + "\n";
}

std::string diffJson(const RunDiff& diff)
{
    Json changes = Json::array();
    for (const CellChange& change : diff.changes) {
        const CellKey& key = change.key();
        const Probe& probe = diff.both->plan[key.probe];
        changes.push_back({{"probe", probe.name},
                           {"type", nameOf(probe.formula.type)},
                           {"width", key.width.value},
                           {"device", localId(key.device).value},
                           {"options", key.options.text()},
                           {"change", nameOf(change.change)},
                           {"reason", change.sentence},
                           {"old", sideJson(*diff.both, change.before)},
                           {"new", sideJson(*diff.both, change.after)},
                           {"results", resultsJson(change.results, probe.formula)}});
    }
    return json::textOf({{"summary", diff.sentence},
                         {"remarks", diff.remarks},
                         {"uncompared", diff.gaps},
                         {"unchanged", diff.unchanged},
                         {"changes", changes}});
}

} // namespace ulpscope
