#include "app/cli/commands.h"

#include "app/cli/choices.h"
#include "app/cli/terminal.h"
#include "core/basics/base/text.h"
#include "core/records/run/resumption.h"
#include "core/results/report/diff_output.h"
#include "core/results/report/json_output.h"
#include "core/results/report/text_output.h"
#include "core/results/store/run_file.h"

#include <fmt/core.h>

#include "core/results/store/open_run.h"
#include <algorithm>

namespace ulpscope::cli {
namespace {

ExitStatus report(const Run& run, const Arguments& arguments, const std::optional<RunTime>& time)
{
    fmt::print("{}", arguments.json ? runJson(run, time) : runText(run));
    // Showing a saved run succeeds whatever it holds, unless it is to be checked.
    return time || arguments.check ? exitStatusOf(run, arguments.expectations()) : ExitStatus::Done;
}

/// Measures `plan`, which is the run's or what is left of it.
ExitStatus measureInto(Run& run, const Plan& plan, RunRecorder* recorder, const Arguments& arguments)
{
    // If the disk fills up, the measuring goes on and its results are still printed.
    std::string saveError;
    const auto save = [&](const auto& write) {
        try {
            if (recorder && saveError.empty()) {
                write();
            }
        } catch (const InputError& error) {
            saveError = error.what();
        }
    };

    const InterruptWatch interrupt;
    std::optional<ProgressLine> progress(std::in_place);
    const RunObserver observer{.cellFinished =
                                   [&](const Cell& cell) {
                                       run.put(cell);
                                       save([&] { recorder->record(cell); });
                                   },
                               .deviceObserved =
                                   [&](const Device& device) {
                                       run.update(device);
                                       save([&] { recorder->record(device); });
                                   },
                               .progressed = [&](const Progress& state) { progress->show(state); }};
    const RunTime time = measure(plan, observer, interrupt.token());
    progress.reset();

    const ExitStatus status = report(run, arguments, time);
    if (!saveError.empty()) {
        throw InputError(saveError +
                         " The cells saved before that are kept, and `ulpscope-cli resume` measures the rest.");
    }
    return interrupt.token().stop_requested() ? ExitStatus::Interrupted : status;
}

ExitStatus measureAndReport(std::vector<CatalogueEntry> entries, const Arguments& arguments)
{
    Plan plan = planWithoutDevices(std::move(entries), arguments);
    addDevices(plan, findDevices(arguments, plan.devices));
    Run run = Run::of(plan);
    std::optional<RunRecorder> recorder;
    if (!arguments.save.empty()) {
        recorder.emplace(run, arguments.save);
    }
    return measureInto(run, plan, recorder ? &*recorder : nullptr, arguments);
}

DevicePairs pairsOf(const Arguments& arguments, const Plan& before, const Plan& after)
{
    DevicePairs pairs;
    for (const std::string& pair : arguments.pairs) {
        const std::vector<std::string> ids = split(pair, '=');
        if (ids.size() != 2) {
            throw InputError(fmt::format("'{}' is no pair of devices. Write OLD=NEW, as in pocl=nvidia.", pair));
        }
        const DeviceId now = deviceMatching(after.devices, ids[1]).id;
        if (pairs.try_emplace(deviceMatching(before.devices, ids[0]).id, now).first->second != now) {
            throw InputError(fmt::format("--pair gives {} two counterparts.", ids[0]));
        }
    }
    return pairs;
}

} // namespace

ExitStatus listDevices(const Arguments& arguments)
{
    Inventory inventory = discoverDevices();
    Run run = Run::of({.devices = chooseDevices(inventory.devices, arguments), .observesBehaviour = true});
    if (arguments.measuresBehaviour) {
        run = measure(run.plan);
    }
    inventory.devices = run.plan.devices;
    fmt::print("{}", arguments.json ? devicesJson(inventory) : devicesText(inventory));
    return ExitStatus::Done;
}

ExitStatus listProbes(const Arguments& arguments)
{
    fmt::print("{}", arguments.json ? probesJson() : probesText());
    return ExitStatus::Done;
}

ExitStatus runSuite(const Arguments& arguments)
{
    return measureAndReport(suiteEntries(arguments.subject, arguments), arguments);
}

ExitStatus sweepFormula(const Arguments& arguments)
{
    return measureAndReport(formulaEntries(arguments), arguments);
}

ExitStatus showRun(const Arguments& arguments)
{
    const std::shared_ptr<const Run> run = CombinedRuns(openParts(arguments.runs)).run();
    if (!arguments.save.empty()) {
        const RunRecorder recorder(*run, arguments.save);
    }
    if (const std::size_t left = cellsLeft(*run).size()) {
        fmt::print(stderr, "note: the run lacks {}. `ulpscope-cli resume` measures the rest{}.\n",
                   counted(left, "cell"), run->plan.only ? " of the runs that it came from" : "");
    }
    return report(*run, arguments, std::nullopt);
}

ExitStatus diffRuns(const Arguments& arguments)
{
    const std::vector<RunPart> parts = openParts({arguments.subject, arguments.newRun});
    const RunDiff diff = diffOf(parts[0], parts[1], pairsOf(arguments, parts[0].run->plan, parts[1].run->plan));
    fmt::print("{}", arguments.json ? diffJson(diff) : diffText(diff));
    if (!diff.gaps.empty()) {
        fmt::print(stderr, "ulpscope-cli: Not everything was compared. {}\n", join(diff.gaps, " "));
        return ExitStatus::NotMeasured;
    }
    const bool fails = arguments.isStrict ? !diff.changes.empty() : diff.count(Change::Worse) > 0;
    return fails ? ExitStatus::CheckFailed : ExitStatus::Done;
}

ExitStatus resumeRun(const Arguments& arguments)
{
    Run run = openRun(arguments.subject);
    const Failures failures = arguments.retries ? Failures::Retried : Failures::Kept;
    const std::size_t left = cellsLeft(run, failures).size();
    fmt::print(stderr, "note: {} left to measure.\n", counted(left, "cell"));
    const bool lacksClaims =
        run.plan.observesBehaviour && !run.plan.only &&
        std::ranges::any_of(run.plan.devices, [](const Device& device) { return device.behaviour.empty(); });
    if (left == 0 && !lacksClaims) {
        return report(run, arguments, RunTime());
    }
    std::vector<std::string> ids;
    ids.reserve(run.plan.devices.size());
    for (const Device& device : run.plan.devices) {
        ids.push_back(device.id.value);
    }
    Resumption rest = resumptionOf(run, installedDevices(ids), failures);
    rest.plan.timeout = Seconds(arguments.timeoutSeconds.value_or(rest.plan.timeout.count()));
    RunRecorder recorder = RunRecorder::continuing(arguments.subject);
    const ExitStatus status = measureInto(run, rest.plan, &recorder, arguments);
    if (!rest.obstacles.empty()) {
        throw NoSuchDevice(join(rest.obstacles, " "));
    }
    return status;
}

} // namespace ulpscope::cli
