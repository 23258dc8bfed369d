#include "app/cli/commands.h"
#include "core/base/error.h"
#include "core/base/resources.h"
#include "core/driver/discovery.h"

#include <CLI/CLI.hpp>

namespace {

using namespace ulpscope;
using namespace ulpscope::cli;

/// One value each time it is given, so that it cannot swallow a formula that follows.
template <typename Value>
CLI::Option* addRepeatable(CLI::App& command, const std::string& name, std::vector<Value>& values,
                           const std::string& valueName, const std::string& help)
{
    return command.add_option(name, values, help + " Repeatable.")->allow_extra_args(false)->type_name(valueName);
}

void addDeviceFlag(CLI::App& command, Arguments& arguments)
{
    addRepeatable(command, "--device", arguments.devices, "ID", "An id or an unambiguous part of one; default: all.");
}

void addCheckFlag(CLI::App& command, Arguments& arguments)
{
    command.add_flag("--check", arguments.check, "Exit with 1 if a cell violates the specification or is broken.");
}

void addMeasuringFlags(CLI::App& command, Arguments& arguments)
{
    const auto seconds = CLI::Range(0.001, 1e6).description("");
    addDeviceFlag(command, arguments);
    addRepeatable(command, "--options", arguments.optionSets, "SET",
                  "Build options, as --options=\"-cl-mad-enable\"; none is the empty set.");
    addRepeatable(command, "--type", arguments.types, "TYPE", "The floating type.")
        ->check(CLI::IsMember({"float", "double", "half"}));
    addRepeatable(command, "--width", arguments.widths, "N", "The vector width.")
        ->check(CLI::IsMember({1, 2, 3, 4, 8, 16}));
    addRepeatable(command, "--range", arguments.ranges, "NAME=LO:HI", "An input's range, both ends included.");
    command.add_option("--samples", arguments.samples, "How many inputs to try.")
        ->type_name("N")
        ->check(CLI::NonNegativeNumber.description(""));
    command.add_option("--spacing", arguments.spacing, "How to spread them.")
        ->check(CLI::IsMember({"even", "bits", "mixed"}));
    CLI::Option* exhaustive = command.add_flag("--exhaustive", arguments.exhaustive,
                                               "Try every input: of one float or half, or of two halves.");
    command.add_option("--screen", arguments.screen, "Where an exhaustive sweep is screened.")
        ->check(CLI::IsMember({"auto", "host", "device"}));
    command.add_option("--search", arguments.searchSeconds, "Hunt for the worst case this long in each cell.")
        ->type_name("SECONDS")
        ->check(seconds)
        ->excludes(exhaustive);
    command
        .add_option("--timeout", arguments.timeoutSeconds, "How long a driver may go without progress; default: 60.")
        ->type_name("SECONDS")
        ->check(seconds);
    command.add_option("--save", arguments.save, "Save the run, cell by cell.")->type_name("RUN");
    addCheckFlag(command, arguments);
}

ExitStatus runCommandLine(int argc, char** argv)
{
    CLI::App app("Measures how far OpenCL devices are from the exact answer, and from each other.", "ulpscope-cli");
    app.set_version_flag("--version", "ulpscope " + std::string(programVersion()));
    app.require_subcommand(1);
    Arguments arguments;
    std::map<const CLI::App*, ExitStatus (*)(const Arguments&)> actions;
    const auto addCommand = [&](const char* name, const char* help, auto action) -> CLI::App& {
        CLI::App* command = app.add_subcommand(name, help);
        command->add_flag("--json", arguments.json, "Print JSON.");
        actions[command] = action;
        return *command;
    };

    CLI::App& devices = addCommand("devices", "List devices, and drivers that failed.", listDevices);
    addDeviceFlag(devices, arguments);
    devices.add_flag("--measure", arguments.measuresBehaviour, "Also try what each device claims.");

    addCommand("probes", "List the catalogue.", listProbes);

    CLI::App& run = addCommand("run", "Measure a suite.", runSuite);
    run.add_option("SUITE", arguments.subject, "quick or builtins.")->required();
    addRepeatable(run, "--probe", arguments.probes, "NAME", "Only this probe.");
    addMeasuringFlags(run, arguments);

    CLI::App& sweep = addCommand("sweep", "Measure one formula.", sweepFormula);
    sweep
        .add_option("FORMULA", arguments.subject, "An OpenCL C expression. Put -- before one that starts with a minus.")
        ->required();
    addMeasuringFlags(sweep, arguments);

    CLI::App& show = addCommand("show", "Print a saved run.", showRun);
    show.add_option("RUN", arguments.subject, "A run file.")->required();
    addCheckFlag(show, arguments);

    try {
        app.parse(argc, argv);
    } catch (const CLI::ParseError& error) {
        if (app.get_subcommands().empty() && argc > 1 && argv[1][0] != '-') {
            throw InputError("There is no command '" + std::string(argv[1]) + "'. Run with --help for a list.");
        }
        return app.exit(error) == 0 ? ExitStatus::Done : ExitStatus::BadInput;
    }
    return actions.at(app.get_subcommands().front())(arguments);
}

int fail(const std::exception& error, ExitStatus status)
{
    std::cerr << "ulpscope-cli: " << error.what() << '\n';
    return static_cast<int>(status);
}

} // namespace

int main(int argc, char** argv)
{
    try {
        const ExitStatus status = runCommandLine(argc, argv);
        if (std::fflush(stdout) != 0) {
            throw std::system_error(errno, std::generic_category(), "Cannot write the results");
        }
        return static_cast<int>(status);
    } catch (const NoSuchDevice& error) {
        return fail(error, ExitStatus::DeviceTrouble);
    } catch (const std::exception& error) {
        return fail(error, ExitStatus::BadInput);
    }
}
