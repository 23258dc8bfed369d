// Writes a run of a given number of cells, to time opening it: formulas measured by the C library, each copied to four
// devices under five option sets.
#include "core/measuring/runner/runner.h"
#include "core/results/store/run_file.h"

#include <fmt/core.h>

int main(int argc, char** argv)
{
    using namespace ulpscope;
    if (argc != 3) {
        fmt::print(stderr, "Usage: ulpscope-many-cells CELLS RUN\n");
        return 2;
    }
    constexpr std::size_t devices = 4;
    constexpr std::size_t optionSets = 5;
    Plan plan{.devices = {hostDevice()}};
    for (std::size_t i = 0; i < std::stoul(argv[1]) / (devices * optionSets); ++i) {
        // Every third one cancels, so that there are findings to rank.
        const std::string formula =
            fmt::format(fmt::runtime(i % 3 == 0 ? "(x + {0}e6f) - {0}e6f" : "sin(x) * {0}"), i + 1);
        plan.probes.push_back(makeProbe({.name = formula, .formula = formula}, ScalarType::Float, {{"-8:8"}, 4096}));
    }
    const Run measured = measure(plan);
    plan.devices.clear();
    for (std::size_t i = 0; i < devices; ++i) {
        Device& device = plan.devices.emplace_back(hostDevice());
        device.id = DeviceId(fmt::format("copy/{}", i));
        device.label = fmt::format("Copy {}", i);
        device.api = Api::OpenCl;
    }
    plan.optionSets.assign(standardOptionSets().begin(), standardOptionSets().begin() + optionSets);
    Run run = Run::of(plan);
    for (const CellKey& key : plan.cells()) {
        Cell cell = *measured.find({key.probe, key.width, hostDevice().id, {}});
        cell.key = key;
        run.put(std::move(cell));
    }
    saveRun(run, argv[2]);
}
