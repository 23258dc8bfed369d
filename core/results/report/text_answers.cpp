#include "core/basics/base/text.h"
#include "core/basics/number/scalar_text.h"
#include "core/diagnosis/explain/explain.h"
#include "core/measuring/steps/wording.h"
#include "core/results/report/build_lines.h"
#include "core/results/report/text_output.h"
#include "core/results/report/text_table.h"
#include "core/results/summary/wording.h"

#include <fmt/core.h>

#include <algorithm>

namespace ulpscope {
namespace {

std::string ulpsText(const std::optional<Ulps>& error)
{
    return error ? errorText(error->value) : "-";
}

std::string ratioText(const std::optional<double>& ratio)
{
    return ratio ? fmt::format("{:.2f}", *ratio) : "-";
}

std::string stepsText(const Explanation& explanation)
{
    std::vector<ExplainedStep> steps = explanation.steps;
    if (steps.empty()) {
        steps.push_back({"result", {}, explanation.point.formula.outputs.front().type, explanation.result});
    }
    const bool showsIntended =
        std::ranges::count(explanation.hazards, Hazard::Representation, &HazardFound::hazard) > 0;
    TextRows rows{{"", "step", "type", "exact", "IEEE", "ULP", showsIntended ? "as typed" : ""}};
    std::string consequences;
    for (const ExplainedStep& step : steps) {
        for (const LaneValue& lane : step.lanes) {
            const bool isFirst = &lane == &step.lanes.front();
            rows.push_back({isFirst && !step.loss.empty() ? "!" : "", isFirst ? step.text : "",
                            isFirst ? std::string(nameOf(step.type)) : "", lane.exact.value_or("none"),
                            lane.ieee ? decimalText(*lane.ieee) : "open", ulpsText(lane.error),
                            showsIntended ? lane.intended.value_or("") : ""});
        }
        if (!step.loss.empty() && std::ranges::count(explanation.hazards, step.loss, &HazardFound::sentence) == 0) {
            consequences += "  " + step.loss + "\n";
        }
    }
    std::string losses;
    for (const HazardFound& found : explanation.hazards) {
        losses += fmt::format("  {}: {}\n", nameOf(found.hazard), found.sentence);
    }
    losses += consequences;
    return aligned(rows) + (losses.empty() ? "" : "\nWhy IEEE arithmetic differs from what was meant\n" + losses);
}

std::string remedyMark(const TriedRemedy& remedy)
{
    return remedy.isRecommended ? "recommended" : remedy.isBetter ? "better" : "";
}

std::string answerText(const Explanation& explanation, const DeviceAnswer& answer)
{
    TextRows facts;
    if (!answer.results.empty()) {
        std::vector<std::string> bits(answer.results.size());
        std::vector<std::string> errors(answer.errors.size());
        std::ranges::transform(answer.results, bits.begin(), bitsText);
        std::ranges::transform(answer.errors, errors.begin(), ulpsText);
        facts.push_back({"result", fmt::format("{}  {}{}", lanesText(answer.results), join(bits, ","),
                                               std::ranges::count(errors, "-") == std::ssize(errors)
                                                   ? ""
                                                   : "  " + join(errors, ", ") + " ULP")});
    }
    if (answer.singleResults) {
        facts.push_back({"launch", launchSizesInWords(answer)});
    }
    if (answer.status == Status::Ok) {
        facts.push_back({"cause", answer.cause == Cause::None
                                      ? "none: these are IEEE's bits."
                                      : fmt::format("{}: {}", nameOf(answer.cause), answer.evidence)});
        facts.push_back({"verdict", fmt::format("{}: {}", nameOf(answer.verdict), answer.reason)});
    }
    if (!answer.message.empty()) {
        facts.push_back({answer.status == Status::Ok ? "note" : std::string(nameOf(answer.status)), answer.message});
    }
    TextRows remedies{{"tried", "", "result", "ULP from what was meant"}};
    for (const TriedRemedy& remedy : answer.remedies) {
        remedies.push_back(
            {remedy.title, remedy.formula == explanation.point.formula.text ? "" : remedy.formula,
             lanesText(remedy.results), remedy.error ? errorText(*remedy.error) : "-",
             remedy.worseAt ? counterexampleInWords(explanation.point, *remedy.worseAt) : remedyMark(remedy)});
    }
    return fmt::format("\n{}\n{}{}", subjectInWords(explanation[answer.device], answer.options), aligned(facts, "  "),
                       answer.remedies.empty() ? "" : "\n" + aligned(remedies, "  "));
}

/// The first few, the last, and ever fewer between.
bool isShown(std::size_t repetition, std::size_t count)
{
    while (repetition % 10 == 0 && repetition != count) {
        repetition /= 10;
    }
    return repetition == count || count <= 20 || repetition <= 5;
}

} // namespace

std::string explanationText(const Explanation& explanation)
{
    std::string text = fmt::format("At {}\n\n{}", explanation.point.text(), stepsText(explanation));
    for (const DeviceAnswer& answer : explanation.answers) {
        text += answerText(explanation, answer);
    }
    return fmt::format("{}\n{}\n\n{}\n{}", text, outOfReach, explanation.sentence,
                       explanation.remedy.empty() ? "" : explanation.remedy + "\n");
}

std::string driftText(const Drift& drift)
{
    TextRows rows{{"repetition", "IEEE"}};
    std::string notes;
    for (const DeviceDrift& result : drift.results) {
        rows.front().push_back(subjectInWords(drift[result.device], result.options));
        notes += result.message.empty() ? "" : fmt::format("{}: {}\n", rows.front().back(), result.message);
    }
    const Row& ieee = drift.ieee.values;
    for (std::size_t i = 0; i < ieee.size(); ++i) {
        if (!isShown(i + 1, ieee.size()) &&
            std::ranges::count(drift.results, std::optional(i + 1), &DeviceDrift::firstDifference) == 0) {
            continue;
        }
        rows.push_back({withThousands(i + 1), decimalText(ieee[i])});
        for (const DeviceDrift& result : drift.results) {
            const Row& values = result.trajectory.values;
            rows.back().push_back(i >= values.size()               ? "-"
                                  : sameResult(values[i], ieee[i]) ? "same"
                                                                   : decimalText(values[i]));
        }
    }
    return fmt::format("From {}\n\n{}\n{}{}\n", drift.start.text(), aligned(rows, "  "), notes, drift.sentence);
}

std::string adviceText(const Advice& advice)
{
    std::vector<std::string> sections;
    for (const DeviceAdvice& result : advice.results) {
        const std::string measure = advice.tolerance.metric == Metric::Ulp ? "max ULP" : "scaled";
        TextRows rows{{"options", advice.matched ? "differing" : measure, advice.matched ? "" : "time"}};
        for (const TriedOptions& tried : result.tried) {
            const bool isBest = result.recommended && result.recommended->options == tried.options;
            rows.push_back({tried.options.text(),
                            tried.status != Status::Ok ? std::string(nameOf(tried.status))
                            : tried.differing          ? withThousands(*tried.differing)
                            : tried.error              ? errorText(*tried.error)
                                                       : "lost",
                            advice.matched ? "" : ratioText(tried.relativeTime),
                            isBest ? (tried.isWithinTolerance ? "recommended" : "closest")
                            : tried.isWithinTolerance || tried.status != Status::Ok || advice.matched ? ""
                                                                                                      : "breaks it"});
        }
        if (!result.remedies.empty()) {
            rows.insert(rows.end(), {{}, {"variant", measure, "time"}});
        }
        for (const TriedRemedy& remedy : result.remedies) {
            rows.push_back({remedy.formula, remedy.error ? errorText(*remedy.error) : "lost",
                            ratioText(remedy.relativeTime), remedyMark(remedy)});
        }
        std::string text = fmt::format("{}\n{}\n{}\n", subjectInWords(advice[result.device], result.options),
                                       aligned(rows, "  "), result.sentence);
        for (const BuildLine& line : buildLines(advice, result)) {
            text += trimmed(line.label + " " + line.text) + "\n";
        }
        sections.push_back(text);
    }
    return join(sections, "\n");
}

} // namespace ulpscope
