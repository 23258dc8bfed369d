// Blames seeded random kernels with one faulty line each, and prints a row for each. Every tenth has no fault.
#include "core/devices/driver/discovery.h"
#include "tests/support/launches.h"

#include <algorithm>
#include <fmt/core.h>

int main(int argc, char** argv)
{
    using namespace ulpscope;
    using namespace ulpscope::testing;
    if (argc != 5) {
        fmt::print(stderr, "Usage: ulpscope-planted-faults DEVICE FIRST_SEED COUNT STATEMENTS\n");
        return 2;
    }
    const Device device = deviceMatching(discoverDevices().devices, argv[1]);
    // A CPU driver's native functions are its accurate ones.
    const std::vector causes{Cause::Contraction, Cause::Reassociation, Cause::ApproximateBuiltin};
    const std::size_t kinds = device.kind == DeviceKind::Gpu ? 3 : 2;
    LaunchContext context;
    fmt::print("seed\tplanted\tcause\tlines\tblamed\tblamed_cause\ttrials\tline_seconds\tseconds\n");
    for (std::size_t seed = std::stoul(argv[2]); seed < std::stoul(argv[2]) + std::stoul(argv[3]); ++seed) {
        Random random(seed);
        const PlantedKernel kernel =
            seed % 10 == 9
                ? PlantedKernel{faultlessKernel(random), 0, Cause::None,
                                OptionSet::parse(device.kind == DeviceKind::Gpu
                                                     ? "fp-contract-off -cl-fp32-correctly-rounded-divide-sqrt"
                                                     : "fp-contract-off")}
                : plantedKernel(random, causes[seed % kinds], std::stoul(argv[4]));
        const Blame blame = blameOf({.launch = kernel.launch}, {device, kernel.options}, {strictDevice()}, context);
        std::string blamed;
        for (const GuiltyLine& line : blame.lines) {
            blamed += (blamed.empty() ? "" : ",") + std::to_string(line.line.line);
        }
        fmt::print("{}\t{}\t{}\t{}\t{}\t{}\t{}\t{}\t{}\n", seed, kernel.line, nameOf(kernel.cause),
                   std::ranges::count(kernel.launch.source->files[0].text, '\n'), blamed.empty() ? "0" : blamed,
                   nameOf(blame.lines.empty() ? Cause::None : blame.lines[0].cause), blame.trials,
                   blame.lineTime.count(), blame.searchTime.count());
        std::fflush(stdout);
    }
}
