#include "core/analysis/chart_words.h"

#include "core/analysis/comparison.h"
#include "core/analysis/selections.h"
#include "core/base/text.h"
#include "core/report/wording.h"

#include <fmt/core.h>

#include <algorithm>

namespace ulpscope {
namespace {

/// What `describe` says of each charted cell, without repeats or empty texts.
template <typename Describe>
std::vector<std::string> distinctTexts(const Study& study, Describe describe)
{
    std::vector<std::string> texts;
    for (const CellKey& key : study.selection.cells) {
        const Cell* cell = study.run->find(key);
        const std::string text = cell && cell->figures ? describe(key) : "";
        if (!text.empty() && std::ranges::count(texts, text) == 0) {
            texts.push_back(text);
        }
    }
    return texts;
}

std::string failureWords(Status status)
{
    switch (status) {
    case Status::Unsupported: return "Not supported.";
    case Status::BuildFailed: return "The kernel did not build.";
    case Status::Crashed: return "The driver crashed.";
    case Status::Timeout: return "The driver stopped answering.";
    default: return "Cancelled.";
    }
}

} // namespace

std::string chartTitle(const Study& study)
{
    constexpr std::size_t mostNamedSets = 2;
    const Plan& plan = study.plan();
    auto probes = distinctTexts(study, [&](const CellKey& key) { return probeTitle(plan[key.probe], key.width); });
    const Probe& first = plan[study.traces.front().key().probe];
    if (probes.size() == 1 && !soleBuiltin(first.formula) && first.name != first.formula.text) {
        probes.front() += " = " + first.formula.text;
    }
    const auto sets = distinctTexts(study, [](const CellKey& key) { return key.options.text(); });
    return fmt::format("{} on {}, {}", listInWords(probes),
                       listInWords(distinctTexts(study, [&](const CellKey& key) { return plan[key.device].label; })),
                       sets.size() > mostNamedSets               ? counted(sets.size(), "option set")
                       : sets == std::vector{OptionSet().text()} ? "no build options"
                                                                 : "options " + join(sets, " | "));
}

std::string chartCaption(const Study& study)
{
    std::vector<std::string> sentences;
    std::vector<const Cell*> charted;
    for (const Trace& trace : study.traces) {
        std::ranges::transform(trace.cells, std::back_inserter(charted),
                               [&](const CellKey& key) { return study.run->find(key); });
    }
    const Cell& worst = *std::ranges::max(charted, {}, concernOf);
    if (study.isComparison()) {
        sentences.push_back(comparisonSentence(study));
    } else if (study.zoom.empty() && charted.size() == 1) {
        sentences.push_back(cellSummary(study.plan(), worst));
    } else if (study.zoom.empty()) {
        sentences.push_back(fmt::format("The worst cell is {}. {}", cellTitle(study.plan(), worst.key),
                                        cellSummary(study.plan(), worst)));
    }
    if (!study.remark.empty()) {
        const std::size_t samples = std::ranges::max(study.traces, {}, &Trace::size).size();
        sentences.push_back(fmt::format("{} {} in view.", study.remark, counted(samples, "input")));
    }
    if (std::ranges::any_of(charted, [](const Cell* cell) { return cell->figures->coverage == Coverage::Partial; })) {
        sentences.emplace_back("Partial: not every input has been tried.");
    }
    // A whole row was chosen without regard to what each device supports.
    const bool isWholeRow = study.selection.arrangement == Selection::Arrangement::ByDevice;
    const std::size_t missing = std::ranges::count_if(study.selection.cells, [&](const CellKey& key) {
        const Cell* cell = study.run->find(key);
        return !cell || (!cell->figures && !(isWholeRow && cell->status == Status::Unsupported));
    });
    if (missing > 0) {
        sentences.push_back(fmt::format("No results for {}.", counted(missing, "chosen cell")));
    }
    return join(sentences, " ");
}

std::string chartFootnote(const Study& study)
{
    const Plan& plan = study.plan();
    const auto formulas = distinctTexts(study, [&](const CellKey& key) {
        const Formula& formula = plan[key.probe].formula;
        return fmt::format("{} in {}", formula.text, typeTitle(formula.type, key.width));
    });
    const auto devices = distinctTexts(study, [&](const CellKey& key) {
        const Device& device = plan[key.device];
        return fmt::format("{}: {}, driver {}", device.label, device.name, device.driverVersion);
    });
    const auto sets = distinctTexts(study, [](const CellKey& key) {
        return key.options.flags().empty() ? "" : key.options.label() + ": " + key.options.text();
    });
    return fmt::format("{}. {}. {}Measured {} by ulpscope {}.", join(formulas, "; "), join(devices, "; "),
                       sets.empty() ? "" : join(sets, "; ") + ". ", study.run->started, study.run->programVersion);
}

std::string cellTitle(const Plan& plan, const CellKey& key)
{
    return fmt::format("{} on {}{}", probeTitle(plan[key.probe], key.width), plan[key.device].label,
                       key.options.flags().empty() ? "" : " with " + key.options.text());
}

std::string cellSummary(const Plan& plan, const Cell& cell)
{
    if (!cell.figures) {
        return trimmed(failureWords(cell.status) + "\n" + cell.message);
    }
    const Figures& figures = *cell.figures;
    const Probe& probe = plan[cell.key.probe];
    const bool isUlpNatural = naturalMetric(probe) == Metric::Ulp;
    std::vector<std::string> sentences;
    if (figures.maxUlp && isUlpNatural) {
        const double largest = figures.maxUlp->value;
        sentences.push_back(fmt::format("Largest error {} ULP{}.", errorText(largest),
                                        largest > 0 ? ", at " + placeOf(*figures.worst, probe, cell.key.width) : ""));
    }
    if (figures.lostNumber) {
        sentences.push_back(
            fmt::format("Broken: no finite result at {}.", placeOf(*figures.lostNumber, probe, cell.key.width)));
    } else if (figures.scaledError && (!isUlpNatural || figures.grade > Grade::Ok)) {
        const bool blamesFormula = figures.grade > Grade::Ok && figures.isFormulasFault();
        sentences.push_back(fmt::format("Scaled error {} ({}), at {}{}.", errorText(*figures.scaledError),
                                        nameOf(*figures.grade), placeOf(*figures.worstScaled, probe, cell.key.width),
                                        blamesFormula ? "; strict IEEE arithmetic is about as far off" : ""));
    }
    sentences.push_back((figures.verdict == Verdict::Violates ? "Violates the specification. " : "") + figures.reason);
    return trimmed(join(sentences, " ") + " " + cell.message);
}

std::string optionsExplained(const OptionSet& options)
{
    std::vector<std::string> lines;
    for (const std::string& flag : options.flags()) {
        const auto known = std::ranges::find(knownFlags(), flag, &BuildFlag::flag);
        lines.push_back(known == knownFlags().end() ? flag : flag + ": " + known->explanation);
    }
    return lines.empty() ? "No build options." : join(lines, "\n");
}

} // namespace ulpscope
