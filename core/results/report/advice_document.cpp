#include "core/results/report/advice_document.h"

#include "core/basics/base/text.h"
#include "core/results/report/build_lines.h"
#include "core/results/report/explanation_document.h"
#include "core/results/summary/wording.h"

#include <fmt/core.h>

#include <algorithm>

namespace ulpscope {
namespace {

using Face = Document::Face;
using Tone = Document::Tone;

std::string errorHeading(const Advice& advice)
{
    return advice.tolerance.metric == Metric::Ulp ? "Error in ULP" : "Scaled error";
}

std::string timeText(std::optional<double> relativeTime)
{
    return relativeTime ? fmt::format("{:.2f}×", *relativeTime) : "";
}

bool isSettled(const Advice& advice, const DeviceAdvice& result)
{
    return advice.matched ? result.recommended && result.recommended->differing == 0U : result.isWithinTolerance;
}

void addTriedSets(Document& page, const Advice& advice, const DeviceAdvice& result)
{
    std::vector<Document::TableRow> rows;
    for (const TriedOptions& tried : result.tried) {
        const bool isRecommended = result.recommended && result.recommended->options == tried.options;
        const bool meetsGoal = advice.matched ? tried.differing == 0U : tried.isWithinTolerance;
        const std::string figure = tried.status != Status::Ok ? std::string(nameOf(tried.status))
                                   : advice.matched           ? withThousands(tried.differing.value_or(0))
                                   : tried.error              ? errorText(*tried.error)
                                                              : "loses a number";
        const char* outcome = advice.matched ? (meetsGoal ? "✓ same bits" : "differs")
                              : meetsGoal    ? "✓ within"
                                             : "✖ beyond";
        rows.push_back({{{tried.options.text(), Face::Code},
                         {figure, Face::Number},
                         {timeText(tried.relativeTime), Face::Number},
                         {tried.status == Status::Ok ? outcome : "", Face::Number},
                         {isRecommended                     ? "recommended"
                          : tried.options == result.options ? "as asked"
                                                            : "",
                          Face::Bold}},
                        isRecommended                 ? Tone::Good
                        : meetsGoal || advice.matched ? Tone::Plain
                                                      : Tone::Bad});
    }
    if (!rows.empty()) {
        page.table({"Options tried", advice.matched ? "Inputs that differ" : errorHeading(advice),
                    advice.matched ? "" : "Time", "", ""},
                   rows);
    }
}

void addRemedies(Document& page, const Advice& advice, const DeviceAdvice& result)
{
    std::vector<Document::TableRow> rows;
    rows.reserve(result.remedies.size());
    for (const TriedRemedy& remedy : result.remedies) {
        rows.push_back({{{remedy.title},
                         {changeText(remedy, advice.subject, result.options), Face::Code},
                         {remedy.error ? errorText(*remedy.error) : "loses a number", Face::Number},
                         {timeText(remedy.relativeTime), Face::Number},
                         {verdictText(remedy), Face::Number},
                         {"Try it", Face::Text, Link{Link::Target::Remedy, 0, remedy.formula}}},
                        remedy.isRecommended ? Tone::Good : Tone::Plain});
    }
    if (!rows.empty()) {
        page.heading("Other ways to write it, as measured on " + advice[result.device].label);
        page.table({"", "Change", errorHeading(advice), "Time", "", ""}, rows);
    }
}

} // namespace

Document adviceDocument(const Advice& advice)
{
    std::vector<const DeviceAdvice*> results(advice.results.size());
    std::ranges::transform(advice.results, results.begin(), [](const DeviceAdvice& result) { return &result; });
    std::ranges::stable_partition(results, [&](const DeviceAdvice* result) { return !isSettled(advice, *result); });

    constexpr std::size_t mostInBanner = 3;
    Document::Fields sentences;
    for (const DeviceAdvice* result : std::span(results).first(std::min(results.size(), mostInBanner))) {
        sentences.push_back({result->sentence});
    }
    Document page;
    page.banner(results.empty() || isSettled(advice, *results.front()) ? Tone::Good : Tone::Warning, sentences);
    page.paragraph({{fmt::format("Sought: options under which {} will {}, over {}.{}", advice.subject, goalText(advice),
                                 counted(advice.inputCount, "input"),
                                 advice.matched ? "" : " Times are relative to the set that was asked about."),
                     Face::Quiet}});

    for (std::size_t place = 0; const DeviceAdvice* result : results) {
        page.heading(advice[result->device].label +
                     (result->options.flags().empty() ? ", with no options" : ", with " + result->options.text()));
        if (place++ >= mostInBanner) {
            page.paragraph({{result->sentence}});
        }
        if (!result->message.empty()) {
            page.note(result->message);
        }
        if (!result->culprits.empty()) {
            page.paragraph({{result->culprits.size() == 1 ? "The culprit:" : "The culprits, together:"},
                            {join(result->culprits, " "), Face::Code}});
        }
        for (const BuildLine& line : buildLines(advice, *result)) {
            if (line.text.empty()) {
                page.paragraph({{line.label}});
            } else {
                page.lineToCopy(line.label, line.text);
            }
        }
        addTriedSets(page, advice, *result);
        addRemedies(page, advice, *result);
    }
    return page;
}

std::string goalText(const Advice& advice)
{
    if (advice.matched) {
        const auto device = std::ranges::find(advice.devices, *advice.matched, &Device::id);
        return "give the bits of " + (device == advice.devices.end() ? advice.matched->value : device->label);
    }
    const std::string limit = fmt::format("{:g}", advice.tolerance.limit);
    return advice.tolerance.metric == Metric::Ulp ? "stay within " + limit + " ULP"
                                                  : "stay within a scaled error of " + limit;
}

} // namespace ulpscope
