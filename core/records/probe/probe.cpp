#include "core/records/probe/probe.h"

#include "core/basics/base/resources.h"
#include "core/basics/base/text.h"
#include "core/math/formula/parser.h"
#include "core/records/probe/conversion_suite.h"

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

Suite imageSuite()
{
    constexpr std::size_t samples = 131'072;
    Suite suite{.name = "images", .types = {ScalarType::Float}, .widths = {Width(1)}, .samples = samples};
    for (const ImageAccess& access : imageAccesses()) {
        suite.entries.push_back({access.name, suite.name, access.group, access.formula, access.type});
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

/// The range that names an input, or else the one for all floating inputs.
void applyRanges(Probe& probe, const std::vector<std::string>& texts)
{
    for (const bool areNamed : {false, true}) {
        std::map<std::string, Range> given;
        for (const std::string& text : texts) {
            const std::size_t equals = text.find('=');
            for (const Port& input : probe.formula.inputs) {
                const bool applies = equals == std::string::npos
                                         ? !areNamed && isFloating(input.type)
                                         : areNamed && probe.formula.inputNamed(text.substr(0, equals)) ==
                                                           probe.formula[input.node].input;
                if (!applies) {
                    continue;
                }
                const Range range = Range::parse(areNamed ? text.substr(equals + 1) : text, input.type);
                if (given.try_emplace(input.name, range).first->second != range) {
                    throw InputError(
                        fmt::format("The input {} is given two ranges, and can have only one.", input.name));
                }
                probe.inputs.ranges[input.name] = range;
            }
        }
    }
}

} // namespace

const std::vector<Suite>& suites()
{
    static const std::vector<Suite> all{quickSuite(), builtinSuite(), conversionSuite(), imageSuite()};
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

std::vector<CatalogueEntry> entriesNamed(const Suite& suite, std::string_view name)
{
    std::vector<CatalogueEntry> family;
    std::ranges::copy_if(suite.entries, std::back_inserter(family),
                         [&](const CatalogueEntry& entry) { return split(entry.name, '(').front() == name; });
    const bool isWhole = std::ranges::count(family, name, &CatalogueEntry::name) > 0;
    return family.empty() || isWhole ? std::vector{entryNamed(suite, name)} : family;
}

Probe makeProbe(const CatalogueEntry& entry, ScalarType type, const InputChoices& choices)
{
    Probe probe{entry.name, entry.suite, entry.group,
                parseFormula(entry.formula, entry.onlyType.value_or(type), entry.syntax)};
    const ImageAccess* image = probe.formula.image = entry.suite == "images" ? findImageAccess(entry.name) : nullptr;
    if (probe.formula.inputs.empty()) {
        throw InputError("The formula has no input to vary. Any free name, such as x, is one.");
    }
    const Suite* suite = entry.suite.empty() ? nullptr : &suiteNamed(entry.suite);
    if (const std::string usual = image ? image->range : suite ? suite->range : ""; !usual.empty()) {
        applyRanges(probe, {usual});
    }
    probe.request = choices;
    applyRanges(probe, choices.ranges);
    // Positions 2^-16 apart are exact in a float coordinate.
    constexpr std::size_t filterPositions = 65'537;
    const bool isFilter = image && image->rule == ImageAccess::Rule::Filter;
    probe.inputs.count = choices.samples.value_or(isFilter ? filterPositions : suite ? suite->samples : usualSamples);
    if (probe.inputs.count < 1 || probe.inputs.count > maxSampleCount) {
        throw InputError(fmt::format("The number of samples must be from 1 to {}. An exhaustive sweep tries more.",
                                     withThousands(maxSampleCount)));
    }
    // The quick suite keeps the grid of the program that it comes from, so that their figures can be compared.
    const bool keepsGrid = entry.suite == "quick";
    probe.inputs.spacing =
        choices.spacing.value_or(keepsGrid ? Spacing::Even : defaultSpacing(probe.inputs, probe.formula));
    return probe;
}

InputChoices InputChoices::spelling(const InputSet& inputs)
{
    InputChoices choices{{}, inputs.count, inputs.spacing};
    for (const auto& [input, range] : inputs.ranges) {
        choices.ranges.push_back(input + "=" + range.text());
    }
    return choices;
}

} // namespace ulpscope
