#include "app/cli/commands.h"

#include "app/cli/terminal.h"
#include "core/base/text.h"
#include "core/report/json_output.h"
#include "core/report/text_output.h"
#include "core/run/run_file.h"
#include "core/runner/request.h"

#include <fmt/core.h>

#include <algorithm>

namespace ulpscope::cli {
namespace {

std::vector<Device> chooseDevices(const std::vector<Device>& all, const Arguments& arguments)
{
    std::vector<Device> chosen;
    chosen.reserve(arguments.devices.size());
    for (const std::string& text : arguments.devices) {
        chosen.push_back(deviceMatching(all, text));
    }
    return chosen.empty() ? all : chosen;
}

std::vector<Device> findDevices(const Arguments& arguments)
{
    if (arguments.devices == std::vector{hostDevice().id.value}) {
        return {hostDevice()};
    }
    const Inventory inventory = discoverDevices({.onlyIds = arguments.devices});
    for (const DriverError& error : inventory.driverErrors) {
        fmt::print(stderr, "warning: the driver {} failed. {}\n", error.driver, error.message);
    }
    for (const std::string& advice : inventory.advice) {
        fmt::print(stderr, "note: {}\n", advice);
    }
    return chooseDevices(inventory.devices, arguments);
}

Plan planOf(std::vector<CatalogueEntry> entries, const Arguments& arguments)
{
    Request request{.entries = std::move(entries),
                    .devices = {hostDevice()},
                    .inputs = {arguments.ranges, arguments.samples, fromName<Spacing>(arguments.spacing)}};
    for (const std::string& type : arguments.types) {
        request.types.push_back(*fromName<ScalarType>(type));
    }
    for (const unsigned width : arguments.widths) {
        request.widths.emplace_back(width);
    }
    std::ranges::transform(arguments.optionSets, std::back_inserter(request.optionSets), OptionSet::parse);
    request.effort = arguments.exhaustive      ? Effort::Exhaustive
                     : arguments.searchSeconds ? Effort::Search
                                               : Effort::Sample;

    // Bad input is refused at once, before any driver is started.
    const std::vector<Probe> probes = planFor(request).probes;
    const auto isLeftOut = [&](const CatalogueEntry& entry) {
        return std::ranges::count(probes, entry.name, &Probe::name) == 0;
    };
    if (const auto leftOut = std::ranges::count_if(request.entries, isLeftOut)) {
        fmt::print(stderr, "note: leaving out {} with too many inputs to try them all.\n", counted(leftOut, "probe"));
    }
    request.devices = findDevices(arguments);
    Plan plan = planFor(request);
    plan.screen = *fromName<Screen>(arguments.screen);
    plan.searchTime = Seconds(arguments.searchSeconds.value_or(plan.searchTime.count()));
    plan.timeout = Seconds(arguments.timeoutSeconds.value_or(plan.timeout.count()));
    // Only a saved run shows it, and `devices --measure` is there for those who ask.
    plan.observesBehaviour = plan.observesBehaviour && !arguments.save.empty();
    return plan;
}

template <typename Condition>
bool anyCell(const Run& run, Condition condition)
{
    return std::ranges::any_of(run.cells, [&](const auto& entry) { return condition(*entry.second); });
}

bool failsCheck(const Cell& cell)
{
    return cell.figures && (cell.figures->verdict == Verdict::Violates || cell.figures->grade == Grade::Broken);
}

ExitStatus report(const Run& run, const Arguments& arguments, const std::optional<RunTime>& time)
{
    fmt::print("{}", arguments.json ? runJson(run, time) : runText(run));
    const bool judgesFailures = time || arguments.check;
    if (judgesFailures && anyCell(run, [](const Cell& cell) {
            return cell.status == Status::Crashed || cell.status == Status::Timeout;
        })) {
        return ExitStatus::DeviceTrouble;
    }
    return arguments.check && anyCell(run, failsCheck) ? ExitStatus::CheckFailed : ExitStatus::Done;
}

ExitStatus measureAndReport(const Plan& plan, const Arguments& arguments)
{
    Run run = Run::of(plan);
    std::optional<RunRecorder> recorder;
    if (!arguments.save.empty()) {
        recorder.emplace(run, arguments.save);
    }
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
                                       save([&] { recorder->recordHeader(run); });
                                   },
                               .progressed = [&](const Progress& state) { progress->show(state); }};
    const RunTime time = measure(plan, observer, interrupt.token());
    progress.reset();

    const ExitStatus status = report(run, arguments, time);
    if (!saveError.empty()) {
        throw InputError(saveError);
    }
    return interrupt.token().stop_requested() ? ExitStatus::Interrupted : status;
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
    const Suite& suite = suiteNamed(arguments.subject);
    std::vector<CatalogueEntry> entries;
    entries.reserve(arguments.probes.size());
    for (const std::string& name : arguments.probes) {
        entries.push_back(entryNamed(suite, name));
    }
    return measureAndReport(planOf(entries.empty() ? suite.entries : entries, arguments), arguments);
}

ExitStatus sweepFormula(const Arguments& arguments)
{
    return measureAndReport(planOf({{.name = arguments.subject, .formula = arguments.subject}}, arguments), arguments);
}

ExitStatus showRun(const Arguments& arguments)
{
    return report(loadRun(arguments.subject), arguments, std::nullopt);
}

} // namespace ulpscope::cli
