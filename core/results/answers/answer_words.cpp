#include "core/results/answers/answer_words.h"

#include "core/basics/base/text.h"
#include "core/devices/backend/program_source.h"
#include "core/measuring/rewrite/remedy_titles.h"
#include "core/measuring/rewrite/rewrite_search.h"

#include <fmt/core.h>

namespace ulpscope {

BuildSettings BuildSettings::of(const Device& device, const OptionSet& options)
{
    const OptionSet used = optionsOn(device, options).value_or(options);
    return {used.compilerArguments(), used.enables(OptionSet::contractionOff) ? "#pragma OPENCL FP_CONTRACT OFF" : ""};
}

std::string BuildSettings::inWords() const
{
    if (pragma.empty()) {
        return flags.empty() ? "no options" : flags;
    }
    return (flags.empty() ? "" : flags + " and ") + pragma + " in the source";
}

std::string subjectName(const Device& device, const OptionSet& options)
{
    return options.flags().empty() ? device.label
                                   : device.label + " with " + BuildSettings::of(device, options).inWords();
}

std::string remedyTitle(const TriedRemedy& remedy, const Device& device)
{
    if (!remedy.oldTitle.empty()) {
        return remedy.oldTitle;
    }
    return remedy.id ? titleOf(*remedy.id) : "Build with " + BuildSettings::of(device, remedy.options).inWords();
}

std::string caveatOf(const TriedRemedy& remedy, const Device& device, const std::vector<std::string>& inputs)
{
    if (const auto& worse = remedy.worseAt) {
        std::vector<std::string> values;
        for (std::size_t input = 0; input < std::min(inputs.size(), worse->inputs.size()); ++input) {
            values.push_back(inputs[input] + " = " + lanesText(worse->inputs[input].lanes));
        }
        return fmt::format("\"{}\" is worse at {}, where it gives {} in place of {}.", remedyTitle(remedy, device),
                           join(values, ", "), lanesText(worse->results), lanesText(worse->resultsAsWritten));
    }
    return remedy.isLocal && remedy.isBetter
               ? fmt::format("{} was checked only for inputs within a factor of {} of {}.", remedy.formula, nearFactor,
                             inputs.size() == 1 ? "this one" : "these")
               : "";
}

std::string remedyOutcome(const TriedRemedy& remedy)
{
    return remedy.isRecommended ? "✓ recommended"
           : remedy.isBetter    ? (remedy.isLocal ? "better nearby" : "better")
           : remedy.worseAt     ? "worse elsewhere"
                                : "no better";
}

std::string joinSentences(std::vector<std::string> sentences)
{
    std::erase(sentences, "");
    return join(sentences, " ");
}

} // namespace ulpscope
