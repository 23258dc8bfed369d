#include "app/cli/commands.h"

#include "app/cli/choices.h"
#include "app/cli/terminal.h"
#include "core/report/json_output.h"
#include "core/report/text_output.h"
#include "core/run/run_file.h"

#include <fmt/core.h>

#include <algorithm>

namespace ulpscope::cli {
namespace {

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

ExitStatus measureAndReport(std::vector<CatalogueEntry> entries, const Arguments& arguments)
{
    Plan plan = planWithoutDevices(std::move(entries), arguments);
    addDevices(plan, findDevices(arguments));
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
    return measureAndReport(suiteEntries(arguments.subject, arguments), arguments);
}

ExitStatus sweepFormula(const Arguments& arguments)
{
    return measureAndReport(formulaEntries(arguments), arguments);
}

ExitStatus showRun(const Arguments& arguments)
{
    return report(loadRun(arguments.subject), arguments, std::nullopt);
}

} // namespace ulpscope::cli
