// The commands that answer one question about a formula.
#include "app/cli/choices.h"
#include "app/cli/terminal.h"
#include "core/basics/base/text.h"
#include "core/diagnosis/advice/advise.h"
#include "core/diagnosis/explain/drift.h"
#include "core/diagnosis/explain/repro.h"
#include "core/math/formula/parser.h"
#include "core/measuring/judging/default_ranges.h"
#include "core/results/report/json_output.h"
#include "core/results/report/text_output.h"
#include "core/results/store/run_file.h"

#include <fmt/core.h>

#include <algorithm>
#include <cstring>
#include <fstream>

namespace ulpscope::cli {
namespace {

InputPoint pointOf(const Arguments& arguments)
{
    if (arguments.types.size() > 1 || arguments.widths.size() > 1) {
        throw InputError("This command takes one type and one width.");
    }
    const ScalarType type =
        arguments.types.empty() ? impliedType(arguments.subject) : *fromName<ScalarType>(arguments.types.front());
    const Formula formula = parseFormula(arguments.subject, type);
    const Width width =
        arguments.widths.empty() ? formula.declaredWidth.value_or(Width(1)) : Width(arguments.widths.front());
    return InputPoint::parse(formula, width, arguments.inputs);
}

std::vector<Subject> subjectsFor(const Arguments& arguments)
{
    const std::vector<OptionSet> optionSets = optionSetsOf(arguments);
    return subjectsOf(findDevices(arguments), optionSets);
}

/// After the answer has been printed, so that a file that cannot be written loses nothing.
ExitStatus keep(Run run, const Arguments& arguments)
{
    run.plan.expectsDriver = arguments.devices.empty();
    if (!arguments.addTo.empty()) {
        saveAnswers(arguments.addTo, run);
    }
    if (!arguments.save.empty()) {
        const RunRecorder recorder(run, arguments.save);
    }
    // The cells of advice are its trials, many of which are meant to fail.
    run.cells.clear();
    run.plan.probes.clear();
    return exitStatusOf(run, arguments.expectations());
}

/// An earlier repro may go, but nothing else.
void refuseToReplaceOthers(const std::string& path)
{
    std::string firstLine;
    if (std::ifstream file(path); std::filesystem::is_regular_file(path) && std::getline(file, firstLine) &&
                                  !firstLine.ends_with("Written by ulpscope.")) {
        throw InputError(fmt::format("{} exists and is not a repro, so it is left alone. Choose another name.", path));
    }
}

/// An input without a range gets the window's: a tolerance means little over every value of a type.
Plan planWithDefaultRanges(Arguments arguments)
{
    if (arguments.types.empty()) {
        arguments.types = {std::string(nameOf(impliedType(arguments.subject)))};
    }
    const std::vector<CatalogueEntry> entries = formulaEntries(arguments);
    if (arguments.file.path.empty()) {
        const Probe given = planWithoutDevices(entries, arguments).probes.front();
        for (const auto& [name, range] : withDefaultRanges(given.formula, given.inputs.ranges)) {
            if (!given.inputs.ranges.contains(name)) {
                arguments.ranges.push_back(name + "=" + range.text());
            }
        }
    }
    return planWithoutDevices(entries, arguments);
}

std::optional<Tolerance> toleranceOf(const Arguments& arguments)
{
    if (arguments.toleranceUlp) {
        return Tolerance{Metric::Ulp, *arguments.toleranceUlp};
    }
    return arguments.tolerance ? std::optional(Tolerance{Metric::Scaled, *arguments.tolerance}) : std::nullopt;
}

} // namespace

ExitStatus explainInput(const Arguments& arguments)
{
    Question question{.point = pointOf(arguments), .observed = arguments.observed, .timeout = timeoutOf(arguments)};
    question.optionSets = optionSetsOf(arguments);
    question.subjects = subjectsFor(arguments);
    const auto explanation = std::make_shared<const Explanation>(explain(question));
    fmt::print("{}", arguments.json ? explanationJson(*explanation) : explanationText(*explanation));
    Run run = Run::of({.devices = explanation->devices});
    run.explanations = {explanation};
    return keep(std::move(run), arguments);
}

ExitStatus followDrift(const Arguments& arguments)
{
    DriftQuestion question{.start = pointOf(arguments),
                           .fedInputs = arguments.feeds,
                           .repetitions = arguments.repetitions,
                           .timeout = timeoutOf(arguments)};
    question.subjects = subjectsFor(arguments);
    const auto drift = std::make_shared<const Drift>(measureDrift(question));
    fmt::print("{}", arguments.json ? driftJson(*drift) : driftText(*drift));
    Run run = Run::of({.devices = drift->devices});
    run.drifts = {drift};
    return keep(std::move(run), arguments);
}

ExitStatus writeRepro(const Arguments& arguments)
{
    Question question{.point = pointOf(arguments), .triesRemedies = false, .timeout = timeoutOf(arguments)};
    if (arguments.optionSets.size() > 1) {
        throw InputError("A repro has one option set.");
    }
    refuseToReplaceOthers(arguments.out);
    question.subjects = subjectsFor(arguments);
    // The file's name says which API is meant, where that was left open.
    const Api wanted = std::filesystem::path(arguments.out).extension() == ".cu" ? Api::Cuda : Api::OpenCl;
    if (std::ranges::any_of(question.subjects, [&](const Subject& subject) { return subject.device.api == wanted; })) {
        std::erase_if(question.subjects, [&](const Subject& subject) { return subject.device.api != wanted; });
    } else if (wanted == Api::Cuda) {
        throw NoSuchDevice(
            "A .cu file is for CUDA, and no CUDA device was found or chosen. Name a .c file for OpenCL.");
    }
    const Explanation explanation = explain(question);
    const DeviceAnswer answer = std::ranges::max(explanation.answers, {}, [](const DeviceAnswer& candidate) {
        return std::tuple(candidate.status != Status::Unsupported, candidate.verdict == Verdict::Violates,
                          candidate.status != Status::Ok, candidate.cause != Cause::None);
    });
    const Repro repro = reproOf(explanation, answer, explanation.answers.size() > 1);
    if (std::ofstream file(arguments.out); !(file << repro.source << std::flush)) {
        throw InputError(fmt::format("Cannot write {}: {}.", arguments.out, std::strerror(errno)));
    }
    fmt::print("{}", arguments.json
                         ? reproJson(arguments.out, repro.buildCommand, explanation)
                         : fmt::format("{}\nWrote {}. As repro{}, it builds with: {}\n", explanation.sentence,
                                       arguments.out, repro.extension, repro.buildCommand));
    return keep({.explanations = {std::make_shared<const Explanation>(explanation)}}, arguments);
}

ExitStatus adviseOnOptions(const Arguments& arguments)
{
    if (arguments.subject.empty() == arguments.suite.empty()) {
        throw InputError("Give either a formula or --suite NAME.");
    }
    AdviceQuestion question{.plan = arguments.suite.empty()
                                        ? planWithDefaultRanges(arguments)
                                        : planWithoutDevices(suiteEntries(arguments.suite, arguments), arguments),
                            .tolerance = toleranceOf(arguments),
                            .matchedOptions = OptionSet::parse(arguments.matchedOptions)};
    Plan& plan = question.plan;
    plan.optionSets.resize(arguments.optionSets.empty() ? 1 : plan.optionSets.size());
    plan.widths.resize(arguments.widths.empty() ? 1 : plan.widths.size());
    const std::vector<Device> installed = installedDevices();
    if (!arguments.matched.empty()) {
        std::vector<Device> candidates = installed;
        std::ranges::copy(plan.devices, std::back_inserter(candidates));
        question.matched = deviceMatching(candidates, arguments.matched);
    }
    plan.devices = chooseDevices(installed, arguments);

    std::optional<ProgressLine> progress(std::in_place);
    const Run run = advise(question, [&](const Progress& state) { progress->show(state); });
    progress.reset();
    const Advice& advice = *run.advice.front();
    fmt::print("{}", arguments.json ? adviceJson(advice) : adviceText(advice));
    return keep(run, arguments);
}

} // namespace ulpscope::cli
