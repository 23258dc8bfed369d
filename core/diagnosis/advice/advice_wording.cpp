#include "core/diagnosis/advice/advice_wording.h"

#include "core/basics/base/text.h"
#include "core/measuring/steps/build_settings.h"
#include "core/measuring/steps/wording.h"

#include <fmt/core.h>

#include <algorithm>

namespace ulpscope {
namespace {

std::string timeInWords(std::optional<double> relativeTime)
{
    return relativeTime ? fmt::format(", in {:.2f} times the time", *relativeTime) : "";
}

std::string settingsInWords(const Advice& advice, const DeviceAdvice& result, const OptionSet& options)
{
    return BuildSettings::of(advice[result.device], options).inWords();
}

std::string matchInWords(const Advice& advice, const DeviceAdvice& result)
{
    const std::string& device = advice[result.device].label;
    const std::string& target = advice[*advice.matched].label;
    const std::string inputs = counted(advice.inputCount, "input");
    if (result.isWithinTolerance) {
        return fmt::format("{} already gives the bits of {} on all {}.",
                           subjectInWords(advice[result.device], result.options), target, inputs);
    }
    const TriedOptions& best = result.recommended.value();
    const std::string before =
        result.tried.front().differing
            ? fmt::format(" With {}, {} differ.", settingsInWords(advice, result, result.options),
                          withThousands(*result.tried.front().differing))
            : "";
    return best.isWithinTolerance
               ? fmt::format("Built with {}, {} gives the bits of {} on all {}.{}",
                             settingsInWords(advice, result, best.options), device, target, inputs, before)
               : fmt::format("No options make {} give the bits of {}. It comes closest with {}, and then {} of {} "
                             "still differ.",
                             device, target, settingsInWords(advice, result, best.options),
                             withThousands(*best.differing), inputs);
}

} // namespace

std::string errorInWords(Metric metric, double error)
{
    return fmt::format(fmt::runtime(metric == Metric::Ulp ? "{:.3g} ULP" : "a scaled error of {:.2g}"), error);
}

std::string conclusionOf(const Advice& advice, const DeviceAdvice& result)
{
    const std::string subject = subjectInWords(advice[result.device], result.options);
    if (result.status != Status::Ok && !(advice.matched && result.recommended)) {
        return fmt::format("{} could not be measured: {}", subject, split(result.message, '\n').front());
    }
    if (advice.matched) {
        return matchInWords(advice, result);
    }
    const Metric metric = advice.tolerance.metric;
    const std::string tolerance = fmt::format("{:g}{}", advice.tolerance.limit, metric == Metric::Ulp ? " ULP" : "");
    std::string text = fmt::format(
        "On {}, {} {} the tolerance of {}: {}.", subject, advice.subject, result.isWithinTolerance ? "keeps" : "breaks",
        tolerance, result.error ? "it reaches " + errorInWords(metric, *result.error) : "it loses a number");
    if (!result.culprits.empty()) {
        text += fmt::format(" The {} {}.", result.culprits.size() == 1 ? "culprit is" : "culprits, together, are",
                            listInWords(result.culprits));
    } else if (!result.isWithinTolerance && !result.options.flags().empty()) {
        const auto plain = std::ranges::find(result.tried, OptionSet(), &TriedOptions::options);
        const bool hasFigure = plain != result.tried.end() && plain->error;
        text += fmt::format(" It breaks it with no options too{}.",
                            hasFigure ? ", by " + errorInWords(metric, *plain->error) : "");
    }
    if (!result.recommended) {
        text += advice[result.device].takesKernels() ? " No option set keeps it." : "";
    } else if (result.recommended->options != result.options) {
        text += fmt::format(" Build with {}: {}{}.", settingsInWords(advice, result, result.recommended->options),
                            errorInWords(metric, *result.recommended->error),
                            timeInWords(result.recommended->relativeTime));
    }
    if (const auto remedy = std::ranges::find_if(result.remedies, &TriedRemedy::isRecommended);
        remedy != result.remedies.end()) {
        text += fmt::format(" {}: {} reaches {}{}.", remedy->title, remedy->formula,
                            errorInWords(metric, *remedy->error), timeInWords(remedy->relativeTime));
    } else if (!result.recommended && !result.remedies.empty()) {
        text += " No other form of the formula that was tried keeps it.";
    }
    return text;
}

} // namespace ulpscope
