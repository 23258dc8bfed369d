#include "core/probe/probe.h"

#include "core/base/resources.h"
#include "core/base/text.h"
#include "core/formula/parser.h"

#include <fmt/core.h>

#include <algorithm>

namespace ulpscope {
namespace {

constexpr std::size_t usualSamples = 200'000;

Suite quickSuite()
{
    Suite suite{"quick", {}, {ScalarType::Float}, {Width(1)}, true, "-8:8", usualSamples};
    for (const ResourceRow& row : catalogueTable("quick-suite.tsv")) {
        suite.entries.push_back({row.at("name"), suite.name, "Quick suite", row.at("formula")});
    }
    return suite;
}

Suite builtinSuite()
{
    constexpr std::size_t everyHalf = 65'536;
    Suite suite{
        "builtins", {},       {floatingTypes.begin(), floatingTypes.end()}, {allWidths.begin(), allWidths.end()}, false,
        "",         everyHalf};
    for (const Builtin& builtin : builtins()) {
        if (builtin.isProbe()) {
            suite.entries.push_back({builtin.name, suite.name, builtin.group, builtin.probeFormula()});
        }
    }
    return suite;
}

template <typename Named>
std::vector<std::string> namesOf(const std::vector<Named>& items)
{
    std::vector<std::string> names(items.size());
    std::ranges::transform(items, names.begin(), &Named::name);
    return names;
}

void applyRange(Probe& probe, const std::string& text)
{
    const std::size_t equals = text.find('=');
    const bool isNamed = equals != std::string::npos;
    for (const Port& input : probe.formula.inputs) {
        if (isNamed ? input.name == trimmed(text.substr(0, equals)) : isFloating(input.type)) {
            probe.inputs.ranges[input.name] = Range::parse(isNamed ? text.substr(equals + 1) : text, input.type);
        }
    }
}

} // namespace

const std::vector<Suite>& suites()
{
    static const std::vector<Suite> all{quickSuite(), builtinSuite()};
    return all;
}

const Suite& suiteNamed(std::string_view name)
{
    const auto found = std::ranges::find(suites(), name, &Suite::name);
    if (found == suites().end()) {
        throw InputError(
            fmt::format("There is no suite '{}'. The suites are {}.", name, listInWords(namesOf(suites()))));
    }
    return *found;
}

const CatalogueEntry& entryNamed(const Suite& suite, std::string_view name)
{
    const auto found = std::ranges::find(suite.entries, name, &CatalogueEntry::name);
    if (found == suite.entries.end()) {
        const std::string guess = closestWord(name, namesOf(suite.entries));
        throw InputError(
            fmt::format("The suite {} has no probe '{}'. {}", suite.name, name,
                        guess.empty() ? "`ulpscope-cli probes` lists them." : "Did you mean '" + guess + "'?"));
    }
    return *found;
}

Probe makeProbe(const CatalogueEntry& entry, ScalarType type, const InputChoices& choices)
{
    Probe probe{entry.name, entry.suite, entry.group, parseFormula(entry.formula, type)};
    if (probe.formula.inputs.empty()) {
        throw InputError("The formula has no input to vary. Any free name, such as x, is one.");
    }
    const Suite* suite = entry.suite.empty() ? nullptr : &suiteNamed(entry.suite);
    if (suite && !suite->range.empty()) {
        applyRange(probe, suite->range);
    }
    for (const std::string& range : choices.ranges) {
        applyRange(probe, range);
    }
    probe.inputs.count = choices.samples.value_or(suite ? suite->samples : usualSamples);
    if (probe.inputs.count < 1 || probe.inputs.count > maxSampleCount) {
        throw InputError(fmt::format("The number of samples must be from 1 to {}. An exhaustive sweep tries more.",
                                     withThousands(maxSampleCount)));
    }
    probe.inputs.spacing =
        choices.spacing.value_or(isGraded(probe.inputs, probe.formula) ? Spacing::Even : Spacing::Mixed);
    return probe;
}

} // namespace ulpscope
