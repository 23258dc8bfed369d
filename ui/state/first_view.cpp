#include "ui/state/first_view.h"

#include "core/results/inspection/selections.h"
#include "core/results/summary/findings.h"

namespace ulpscope::ui {

FirstView firstViewOf(const Work& work)
{
    const Run& run = *work.run();
    if (run.cells.empty()) {
        // The machine lists GPUs first, and ends with the C library and strict IEEE arithmetic.
        const std::vector<Device> devices = work.devices();
        const auto b = std::ranges::find_if(devices.begin() + 1, devices.end(),
                                            [](const Device& device) { return device.kind == DeviceKind::Cpu; });
        return {{Side{devices.front().id}, Side{b == devices.end() ? devices.back().id : b->id}}};
    }
    const std::vector<Finding> findings = cellFindings(run);
    const bool hasProblem =
        !findings.empty() && findings.front().severity != Finding::Severity::Fine && !findings.front().cells.empty();
    const std::vector<CellKey> keys = run.plan.cells();
    const auto first =
        std::ranges::find_if(keys, [&](const CellKey& key) { return run.find(key) && run.find(key)->figures; });
    const CellKey a = hasProblem            ? findings.front().cells.front()
                      : first == keys.end() ? run.cells.begin()->first
                                            : *first;

    FirstView view{{Side{a.device, a.options}, Side{strictDevice().id}},
                   hasProblem && run.find(a)->figures && run.find(a)->figures->verdict == Verdict::Violates
                       ? findings.front().sentence
                       : "",
                   hasProblem ? std::optional(FunctionId{a.probe, a.width}) : std::nullopt};
    if (const std::optional<Selection> pair = counterpartSelection(run, a)) {
        const CellKey& b = pair->cells.front() == a ? pair->cells.back() : pair->cells.front();
        view.sides[1] = {b.device, b.options};
    } else if (a.options != OptionSet() && run.find({a.probe, a.width, a.device, {}})) {
        view.sides[1] = {a.device};
    }
    return view;
}

} // namespace ulpscope::ui
