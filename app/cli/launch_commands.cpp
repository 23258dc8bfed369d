#include "app/cli/commands.h"
#include "app/cli/flags.h"
#include "app/cli/kernel_flags.h"
#include "app/cli/launch_flags.h"
#include "app/cli/terminal.h"
#include "core/measuring/launches/measure_launch.h"
#include "core/results/report/json_output.h"
#include "core/results/report/launch_dump.h"
#include "core/results/report/run_document.h"
#include "core/results/store/run_file.h"

namespace ulpscope::cli {
namespace {

struct RunKernelFlags : KernelFlags, LaunchFlags {
    std::string dump;
    std::string save;
};

ExitStatus runKernel(const RunKernelFlags& flags)
{
    const std::vector<OptionSet> optionSets = flags.parsedOptionSets();
    const InterruptWatch interrupt;
    LaunchContext context([] { return discoverDevices().devices; }, flags.timeout(), interrupt.token());
    Launches launches = flags.read(context);
    std::vector<Device> devices = flags.findDevices(launches.devices);
    const MeasuredLaunch& given = *launches.launches.front();
    const bool hasCuda = given.launch.source->language == Language::Cuda ||
                         (given.port && given.port->source->language == Language::Cuda);
    std::erase_if(devices, [&](const Device& device) {
        return device.api == Api::Strict ||
               (flags.devices.empty() && (!device.takesKernels() || (device.api == Api::Cuda && !hasCuda)));
    });
    launches.devices.insert(launches.devices.end(), devices.begin(), devices.end());

    std::optional<ProgressLine> progress(std::in_place);
    launches.launches.front() = std::make_shared<const MeasuredLaunch>(
        measureLaunch(given, subjectsOf(devices, optionSets), context,
                      [&](const std::string& activity) { progress->show(activity); }));
    progress.reset();

    Run run = Run::of({.devices = launches.devices});
    run.answers = {std::make_shared<const Launches>(launches)};
    flags.print([](const Run& measured) { return runJson(measured); }, runDocument, run);
    if (!flags.save.empty() && !RunRecorder(run, flags.save).isSaving()) {
        fmt::print(stderr, "warning: {}\n", unsavedText(flags.save));
    }
    if (!flags.dump.empty()) {
        dumpOutputs(*launches.launches.front(), flags.dump);
    }
    return interrupt.token().stop_requested() ? ExitStatus::Interrupted : exitStatusOf(run, flags.expectations());
}

} // namespace

void addLaunchCommands(Commands& commands)
{
    auto [command, flags] =
        commands.add("kernel", "Run an OpenCL or CUDA kernel on each device, and compare its outputs.", runKernel);
    command.add_option("FILE", flags.file, "A .cl or .cu file.")->required();
    flags.addLaunchFlags(command);
    flags.addDeviceFlags(command, "the kernel has a defect or a result is broken");
    command.add_option("--dump", flags.dump, "Write each result's outputs and the references as .npy files.")
        ->type_name("FOLDER");
    command.add_option("--save", flags.save, "Save the run.")->type_name("RUN");
}

} // namespace ulpscope::cli
