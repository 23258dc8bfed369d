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

Words inputFlags(const Probe& probe)
{
    Words flags;
    for (const std::string& range : probe.request.ranges) {
        // One request may serve several formulas, and a run may have been narrowed to some of them.
        if (const std::vector<std::string> parts = split(range, '=');
            parts.size() == 1 || probe.formula.inputNamed(parts.front())) {
            flags.push_back(flag("range", range));
        }
    }
    if (const auto& rows = probe.inputs.rows) {
        flags.push_back(flag("inputs", rows->file));
        for (const auto& [input, column] : rows->reading.columns) {
            flags.push_back(flag("column", fmt::format("{}={}", input, column)));
        }
        for (const std::string& column : rows->reading.results) {
            flags.push_back(flag("result", column));
        }
        for (const auto& [name, choice] :
             {std::pair("decimal", rows->reading.decimalMark), {"header", rows->reading.header}}) {
            if (choice != "auto") {
                flags.push_back(flag(name, choice));
            }
        }
        return flags;
    }
    if (probe.request.samples) {
        flags.push_back(flag("samples", std::to_string(*probe.request.samples)));
    }
    if (probe.request.spacing) {
        flags.push_back(flag("spacing", std::string(nameOf(*probe.request.spacing))));
    }
    return flags;
}

/// Every choice is spelled out, so that the command does not depend on defaults.
void addCellFlags(Words& flags, const Run& run, const CellKey& key)
{
    const Cell* cell = run.find(key);
    // Several runs together have no one effort.
    const Effort effort = !cell || !cell->sweepTime ? run.plan.effort
                          : cell->binHashes         ? Effort::Exhaustive
                                                    : Effort::Search;
    if (effort != Effort::Sample) {
        add(flags, effort == Effort::Exhaustive ? "--exhaustive"
                                                : flag("search", fmt::format("{}", run.plan.searchTime.count())));
    }
    add(flags, flag("device", localId(key.device).value));
    add(flags, flag("width", std::to_string(key.width.value)));
    if (run.plan[key.device].takesKernels()) {
        add(flags, flag("options", key.options.text()));
    }
}

/// One command for the probes of a suite, or the formulas, that were asked for in the same way.
std::vector<Words> cellCommands(const Run& run)
{
    struct Asked {
        std::string suite;
        Words inputs;
        Words names;
        Words flags;
    };
    std::vector<Asked> probes;
    const auto entryFor = [](std::vector<Asked>& known, const Asked& wanted, auto isSame) -> Asked& {
        const auto found = std::ranges::find_if(known, [&](const Asked& other) {
            return other.suite == wanted.suite && other.inputs == wanted.inputs && isSame(other);
        });
        return found == known.end() ? known.emplace_back(wanted) : *found;
    };
    for (const CellKey& key : run.plan.cells()) {
        const Probe& probe = run.plan[key.probe];
        const Words names{probe.suite.empty() ? probe.formula.text : probe.name};
        Asked& asked = entryFor(probes, {probe.suite, inputFlags(probe), names},
                                [&](const Asked& other) { return other.names == names; });
        add(asked.flags, flag("type", std::string(nameOf(probe.formula.type))));
        addCellFlags(asked.flags, run, key);
    }
    std::vector<Asked> batches;
    for (Asked& probe : probes) {
        std::ranges::stable_sort(probe.flags, {},
                                 [](const std::string& word) { return word.substr(0, word.find_first_of(" =")); });
        add(entryFor(batches, probe, [&](const Asked& other) { return other.flags == probe.flags; }).names,
            probe.names.front());
    }

    std::vector<Words> commands;
    for (const auto& [suite, inputs, names, more] : batches) {
        Words flags;
        const bool isWholeSuite = !suite.empty() && names.size() == suiteNamed(suite).entries.size();
        for (std::size_t i = suite.empty() ? 1 : 0; i < names.size() && !isWholeSuite; ++i) {
            flags.push_back(flag(suite.empty() ? "also" : "probe", names[i]));
        }
        flags.insert(flags.end(), inputs.begin(), inputs.end());
        flags.insert(flags.end(), more.begin(), more.end());
        commands.push_back(suite.empty() ? command("sweep", names.front(), flags) : command("run", suite, flags));
    }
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
    own.push_back(flag("type", std::string(nameOf(point.formula.type))));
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
        return each.name == advice.subject || (!each.suite.empty() && each.suite == advice.suite);
    });
    if (probe == plan.probes.end()) {
        return std::nullopt;
    }
    Words flags = inputFlags(*probe);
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
    flags.push_back(flag("type", std::string(nameOf(probe->formula.type))));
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
