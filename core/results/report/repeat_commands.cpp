#include "core/results/report/repeat_commands.h"

#include "core/basics/base/text.h"
#include "core/basics/number/scalar_text.h"
#include "core/records/probe/sweep_domain.h"
#include "core/results/store/combined_runs.h"

#include <boost/algorithm/string/replace.hpp>
#include <fmt/core.h>

#include <algorithm>

namespace ulpscope {
namespace {

using Words = std::vector<std::string>;

std::string shellWord(const std::string& text)
{
    const auto isPlain = [](unsigned char letter) {
        return std::isalnum(letter) != 0 ||
               std::string_view("_-+=:,./").find(static_cast<char>(letter)) != std::string_view::npos;
    };
    return !text.empty() && std::ranges::all_of(text, isPlain)
               ? text
               : "'" + boost::replace_all_copy(text, "'", "'\\''") + "'";
}

/// With an equals sign where the value could be taken for a flag.
std::string flag(std::string_view name, const std::string& value)
{
    return fmt::format("--{}{}{}", name, value.starts_with('-') ? '=' : ' ', shellWord(value));
}

void add(Words& words, const std::string& word)
{
    if (std::ranges::count(words, word) == 0) {
        words.push_back(word);
    }
}

Words command(const std::string& verb, const std::string& subject, Words flags)
{
    const bool comesLast = subject.starts_with('-');
    if (comesLast) {
        flags.push_back("-- " + shellWord(subject));
    }
    flags.insert(flags.begin(),
                 "ulpscope-cli " + verb + (comesLast || subject.empty() ? "" : " " + shellWord(subject)));
    return flags;
}

std::string textOf(const Words& command, std::size_t lineLength)
{
    Words lines{command.front()};
    for (const std::string& word : std::span(command).subspan(1)) {
        (lines.back().size() + word.size() + 3 > lineLength ? lines.emplace_back(" ") : lines.back()) += " " + word;
    }
    return join(lines, " \\\n");
}

/// Without a name, it is for every floating input.
std::string rangeFlag(const std::string& input, const Range& range)
{
    return flag("range", fmt::format("{}{}{}:{}", input, input.empty() ? "" : "=", decimalText(range.low),
                                     decimalText(range.high)));
}

/// A probe as it would be if nothing were said of its inputs.
Probe usualFormOf(const Probe& probe, const std::string& suite)
{
    return makeProbe({probe.name, suite, probe.group, probe.formula.text, std::nullopt, probe.formula.syntax},
                     probe.formula.type);
}

/// Its suite; or nothing if it must be asked for as a formula, since no flag takes a suite's range away.
std::string suiteOf(const Probe& probe)
{
    const auto isKept = [&](const auto& range) { return probe.inputs.ranges.contains(range.first); };
    return probe.suite.empty() || std::ranges::all_of(usualFormOf(probe, probe.suite).inputs.ranges, isKept)
               ? probe.suite
               : "";
}

Words inputFlags(const Probe& probe, bool isExhaustive)
{
    const InputSet& inputs = probe.inputs;
    Words flags;
    if (inputs.rows) {
        flags.push_back(flag("inputs", inputs.rows->file));
        const GivenRows::Reading& reading = inputs.rows->reading;
        for (const auto& [input, column] : reading.columns) {
            flags.push_back(flag("column", fmt::format("{}={}", input, column)));
        }
        for (const std::string& column : reading.results) {
            flags.push_back(flag("result", column));
        }
        if (reading.decimalMark != "auto") {
            flags.push_back(flag("decimal", reading.decimalMark));
        }
        if (reading.header != "auto") {
            flags.push_back(flag("header", reading.header));
        }
        for (const std::string& input : reading.fixedInputs) {
            flags.push_back(rangeFlag(input, inputs.ranges.at(input)));
        }
        return flags;
    }
    const InputSet usual = usualFormOf(probe, suiteOf(probe)).inputs;
    const bool sharesOneRange = std::ranges::all_of(probe.formula.inputs, [&](const Port& input) {
        return isFloating(input.type)
                   ? inputs.ranges.contains(input.name) && inputs.rangeOf(input) == inputs.ranges.begin()->second
                   : !inputs.ranges.contains(input.name);
    });
    for (const auto& [input, range] : inputs.ranges) {
        if (const auto known = usual.ranges.find(input); known == usual.ranges.end() || known->second != range) {
            add(flags, rangeFlag(sharesOneRange ? "" : input, range));
        }
    }
    if (isExhaustive && !hasEdges(probe.formula)) {
        return flags;
    }
    if (inputs.count != usual.count) {
        flags.push_back(flag("samples", std::to_string(inputs.count)));
    }
    if (inputs.spacing != (suiteOf(probe) == "quick" ? Spacing::Even : defaultSpacing(inputs, probe.formula))) {
        flags.push_back(flag("spacing", std::string(nameOf(inputs.spacing))));
    }
    return flags;
}

/// The flags of one probe's cells, apart from its name and type.
Words cellFlags(const Run& run, const std::vector<CellKey>& keys)
{
    const Plan& plan = run.plan;
    const Probe& probe = plan[keys.front().probe];
    const Suite usual = suiteOf(probe).empty() ? Suite{.widths = {Width(1)}} : suiteNamed(probe.suite);
    Effort effort = plan.effort;
    Words devices;
    std::set<Width> widths;
    std::set<OptionSet> sets;
    for (const CellKey& key : keys) {
        add(devices, flag("device", localId(key.device).value));
        widths.insert(key.width);
        if (plan[key.device].takesKernels()) {
            sets.insert(key.options);
        }
        // Several runs together have no one effort.
        if (const Cell* cell = run.find(key); cell && cell->sweepTime) {
            effort = cell->binHashes ? Effort::Exhaustive : Effort::Search;
        }
    }
    Words flags = inputFlags(probe, effort == Effort::Exhaustive);
    if (effort != Effort::Sample) {
        flags.push_back(effort == Effort::Exhaustive ? "--exhaustive"
                                                     : flag("search", fmt::format("{}", plan.searchTime.count())));
    }
    if (!std::ranges::equal(widths, effort == Effort::Sample ? usual.widths : std::vector{Width(1)})) {
        for (const Width width : widths) {
            flags.push_back(flag("width", std::to_string(width.value)));
        }
    }
    if (!std::ranges::is_permutation(sets,
                                     usual.usesStandardOptionSets ? standardOptionSets() : std::vector<OptionSet>(1))) {
        for (const OptionSet& options : plan.optionSets) {
            if (sets.contains(options)) {
                flags.push_back(flag("options", options.text()));
            }
        }
    }
    flags.insert(flags.end(), devices.begin(), devices.end());
    return flags;
}

/// Probes that one command can measure.
struct Batch {
    std::string suite;
    std::set<ScalarType> types; ///< None, for probes that name their own.
    Words flags;

    auto operator<=>(const Batch&) const = default;
};

/// An exhaustive run leaves out by itself what has too many inputs.
bool isWholeSuite(const Batch& batch, const Words& names)
{
    const bool sweepsOneType = !batch.flags.empty() && batch.flags.front() == "--exhaustive" && batch.types.size() == 1;
    return std::ranges::all_of(suiteNamed(batch.suite).entries, [&](const CatalogueEntry& entry) {
        return std::ranges::count(names, entry.name) > 0 ||
               (sweepsOneType && whyNotExhaustive(makeProbe(entry, *batch.types.begin())));
    });
}

Words commandOf(const Batch& batch, const Words& names)
{
    Words flags;
    const bool isSuite = !batch.suite.empty();
    const Suite usual = isSuite ? suiteNamed(batch.suite) : Suite{.types = {ScalarType::Float}};
    const bool namesNone = isSuite && isWholeSuite(batch, names);
    for (std::size_t i = isSuite ? 0 : 1; i < names.size() && !namesNone; ++i) {
        flags.push_back(flag(isSuite ? "probe" : "also", names[i]));
    }
    for (const ScalarType type :
         std::ranges::is_permutation(batch.types, usual.types) ? std::set<ScalarType>() : batch.types) {
        flags.push_back(flag("type", std::string(nameOf(type))));
    }
    flags.insert(flags.end(), batch.flags.begin(), batch.flags.end());
    return command(isSuite ? "run" : "sweep", isSuite ? batch.suite : names.front(), flags);
}

std::vector<Words> cellCommands(const Run& run)
{
    std::map<ProbeId, std::vector<CellKey>> keys;
    for (const CellKey& key : run.plan.cells()) {
        keys[key.probe].push_back(key);
    }
    std::map<std::pair<std::string, Batch>, std::pair<ProbeId, std::set<ScalarType>>> typesOf;
    for (const auto& [id, own] : keys) {
        const Probe& probe = run.plan[id];
        const std::string suite = suiteOf(probe);
        const std::pair named(suite.empty() ? probe.formula.text : probe.name, Batch{suite, {}, cellFlags(run, own)});
        std::set<ScalarType>& types = typesOf.try_emplace(named, id, std::set<ScalarType>()).first->second.second;
        if (suite.empty() || !entryNamed(suiteNamed(suite), probe.name).onlyType) {
            types.insert(probe.formula.type);
        }
    }
    std::map<Batch, std::map<ProbeId, std::string>> batches;
    for (const auto& [named, found] : typesOf) {
        batches[{named.second.suite, found.second, named.second.flags}][found.first] = named.first;
    }
    std::map<ProbeId, Words> inOrder;
    for (const auto& [batch, probes] : batches) {
        Words names;
        std::ranges::transform(probes, std::back_inserter(names), [](const auto& entry) { return entry.second; });
        inOrder[probes.begin()->first] = commandOf(batch, names);
    }
    std::vector<Words> commands;
    std::ranges::transform(inOrder, std::back_inserter(commands), [](const auto& entry) { return entry.second; });
    return commands;
}

template <typename Answer, typename Results>
Words subjectFlags(const Answer& answer, const Results& results)
{
    Words flags;
    const bool hasOptions =
        std::ranges::any_of(results, [](const auto& result) { return !result.options.flags().empty(); });
    for (const auto& result : results) {
        if (answer[result.device].api != Api::Recorded) {
            add(flags, flag("device", result.device.value));
        }
        if (hasOptions && answer[result.device].takesKernels()) {
            add(flags, flag("options", result.options.text()));
        }
    }
    return flags;
}

Words pointCommand(const std::string& verb, const InputPoint& point, Words flags)
{
    Words own;
    for (const std::string& assignment : point.assignments()) {
        own.push_back(flag("input", assignment));
    }
    if (point.formula.type != ScalarType::Float) {
        own.push_back(flag("type", std::string(nameOf(point.formula.type))));
    }
    if (point.width.value > 1) {
        own.push_back(flag("width", std::to_string(point.width.value)));
    }
    flags.insert(flags.begin(), own.begin(), own.end());
    return command(verb, point.formula.text, flags);
}

/// Advice keeps only the name of what it is about. The rest is known if the run has that among its probes.
std::optional<Words> adviceCommand(const Plan& plan, const Advice& advice)
{
    const auto probe = std::ranges::find_if(plan.probes, [&](const Probe& each) {
        return each.name == advice.subject || advice.subject == fmt::format("the {} suite", each.suite);
    });
    if (probe == plan.probes.end()) {
        return std::nullopt;
    }
    Words flags = inputFlags(*probe, false);
    if (probe->suite.empty() && !probe->inputs.rows) {
        // With no range given, advise takes a default range rather than the whole type.
        if (!hasFiniteRanges(probe->inputs, probe->formula)) {
            return std::nullopt;
        }
    } else if (!probe->suite.empty()) {
        flags.push_back(flag("suite", probe->suite));
        if (probe->name == advice.subject) {
            flags.push_back(flag("probe", probe->name));
        }
    }
    if (probe->formula.type != ScalarType::Float) {
        flags.push_back(flag("type", std::string(nameOf(probe->formula.type))));
    }
    flags.push_back(advice.matched ? flag("match", advice.matched->value)
                                   : flag(advice.tolerance.metric == Metric::Ulp ? "tolerance-ulp" : "tolerance",
                                          fmt::format("{}", advice.tolerance.limit)));
    std::ranges::copy(subjectFlags(advice, advice.results), std::back_inserter(flags));
    return command("advise", probe->suite.empty() ? probe->formula.text : "", flags);
}

} // namespace

std::vector<std::string> repeatCommands(const Run& run, std::size_t lineLength)
{
    std::vector<Words> commands = cellCommands(run);
    for (const auto& explanation : run.explanations) {
        Words flags = subjectFlags(*explanation, explanation->answers);
        if (explanation->observed) {
            for (const OptionSet& options : explanation->optionSets) {
                if (std::ranges::count(explanation->answers, options, &DeviceAnswer::options) == 0) {
                    add(flags, flag("options", options.text()));
                }
            }
            flags.push_back(flag("observed", explanation->observed->text));
        }
        commands.push_back(pointCommand("eval", explanation->point, flags));
    }
    for (const auto& drift : run.drifts) {
        Words flags;
        for (const std::size_t input : drift->fedInputs) {
            flags.push_back(flag("feed", drift->start.formula.inputs.at(input).name));
        }
        flags.push_back(flag("repeat", std::to_string(drift->ieee.values.size())));
        std::ranges::copy(subjectFlags(*drift, drift->results), std::back_inserter(flags));
        commands.push_back(pointCommand("drift", drift->start, flags));
    }
    for (const auto& advice : run.advice) {
        if (const auto line = adviceCommand(run.plan, *advice)) {
            commands.push_back(*line);
        }
    }
    Words texts(commands.size());
    std::ranges::transform(commands, texts.begin(), [&](const Words& words) { return textOf(words, lineLength); });
    return texts;
}

} // namespace ulpscope
