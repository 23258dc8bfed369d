#include "app/cli/commands.h"
#include "app/cli/flags.h"
#include "core/basics/base/error.h"
#include "core/basics/base/resources.h"
#include "core/devices/driver/discovery.h"
#include "core/records/run/device_failure.h"

#include <cmath>
#include <filesystem>

namespace {

using namespace ulpscope;
using namespace ulpscope::cli;

void addDeviceFlag(CLI::App& command, Arguments& arguments)
{
    addRepeatable(command, "--device", arguments.devices, "ID", "An id or an unambiguous part of one; default: all.");
}

void addCheckFlag(CLI::App& command, Arguments& arguments)
{
    command.add_flag("--check", arguments.check, "Exit with 1 if a cell violates the specification or is broken.");
}

CLI::Validator seconds()
{
    // NaN is neither below nor above a range, so a range alone lets it through.
    const auto refuseNan = [](const std::string& text) {
        return std::isnan(std::strtod(text.c_str(), nullptr)) ? "Value " + text + " is not a number" : "";
    };
    return CLI::Validator(refuseNan, "") & CLI::Range(0.001, 1e6).description("");
}

void addTimeoutFlag(CLI::App& command, Arguments& arguments)
{
    command
        .add_option("--timeout", arguments.timeoutSeconds, "How long a driver may go without progress; default: 60.")
        ->type_name("SECONDS")
        ->check(seconds());
}

void addKernelFlags(CLI::App& command, Arguments& arguments)
{
    addDeviceFlag(command, arguments);
    addRepeatable(command, "--options", arguments.optionSets, "SET",
                  "Build options, as --options=\"-cl-mad-enable\"; none is the empty set.");
    addRepeatable(command, "--type", arguments.types, "TYPE", "The floating type.")
        ->check(CLI::IsMember({"float", "double", "half"}));
    addRepeatable(command, "--width", arguments.widths, "N", "The vector width.")
        ->check(CLI::IsMember({1, 2, 3, 4, 8, 16}));
    addTimeoutFlag(command, arguments);
    addCheckFlag(command, arguments);
}

void addSamplingFlags(CLI::App& command, Arguments& arguments)
{
    addRepeatable(command, "--range", arguments.ranges, "NAME=LO:HI", "An input's range, both ends included.");
    command.add_option("--samples", arguments.samples, "How many inputs to try.")
        ->type_name("N")
        ->check(CLI::NonNegativeNumber.description(""));
    command.add_option("--spacing", arguments.spacing, "How to spread them.")
        ->check(CLI::IsMember({"random", "even", "bits", "mixed", "edges"}));
}

void addMeasuringFlags(CLI::App& command, Arguments& arguments)
{
    addKernelFlags(command, arguments);
    addSamplingFlags(command, arguments);
    addRepeatable(command, "--also", arguments.otherFormulas, "FORMULA", "A further formula to measure.");
    CLI::Option* exhaustive = command.add_flag("--exhaustive", arguments.exhaustive,
                                               "Try every input: of one float or half, or of two halves.");
    command.add_option("--screen", arguments.screen, "Where an exhaustive sweep is screened.")
        ->check(CLI::IsMember({"auto", "host", "device"}));
    command.add_option("--search", arguments.searchSeconds, "Hunt for the worst case this long in each cell.")
        ->type_name("SECONDS")
        ->check(seconds())
        ->excludes(exhaustive);
    command.add_option("--save", arguments.save, "Save the run, cell by cell.")->type_name("RUN");
}

CLI::Option* addFormula(CLI::App& command, Arguments& arguments)
{
    return command.add_option("FORMULA", arguments.subject,
                              "An OpenCL C expression. Put -- before one that starts with a minus.");
}

void addKeepingFlags(CLI::App& command, Arguments& arguments)
{
    command.add_option("--save", arguments.save, "Save the answer as a run.")->type_name("RUN");
    command.add_option("--add-to", arguments.addTo, "Add the answer to a saved run.")
        ->type_name("RUN")
        ->check(CLI::ExistingFile.description(""));
}

void addOneInputFlags(CLI::App& command, Arguments& arguments)
{
    addFormula(command, arguments)->required();
    addRepeatable(command, "--input", arguments.inputs, "NAME=VALUE",
                  "An input's value, or one for each lane joined by commas.");
    addKernelFlags(command, arguments);
}

void addAdviceFlags(CLI::App& command, Arguments& arguments)
{
    addFormula(command, arguments);
    command.add_option("--suite", arguments.suite, "Advise on a suite, in place of a formula.")->type_name("NAME");
    addRepeatable(command, "--probe", arguments.probes, "NAME", "Only this probe of the suite.")->needs("--suite");
    command
        .add_option("--tolerance", arguments.tolerance,
                    "The largest scaled error to accept; default: 1e-4 for float, 1e-9 for double, 1e-2 for half.")
        ->type_name("SCALED_ERROR");
    command.add_option("--tolerance-ulp", arguments.toleranceUlp, "The same in ULP.")
        ->type_name("N")
        ->excludes("--tolerance");
    command.add_option("--match", arguments.matched, "Seek the options that give this device's bits.")
        ->type_name("DEVICE")
        ->excludes("--tolerance")
        ->excludes("--tolerance-ulp");
    command.add_option("--match-options", arguments.matchedOptions, "That device's options; default: none.")
        ->type_name("SET")
        ->needs("--match");
    addKernelFlags(command, arguments);
    addSamplingFlags(command, arguments);
    addFileFlags(command, arguments.file);
    addKeepingFlags(command, arguments);
}

ExitStatus runCommandLine(int argc, char** argv)
{
    CLI::App app("Measures how far OpenCL and CUDA devices are from the exact answer, and from each other.",
                 "ulpscope-cli");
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
    run.add_option("SUITE", arguments.subject, "quick, builtins, conversions or images; or several, joined by commas.")
        ->required();
    addRepeatable(run, "--probe", arguments.probes, "NAME", "Only this probe.");
    addMeasuringFlags(run, arguments);

    CLI::App& sweep = addCommand("sweep", "Measure one formula.", sweepFormula);
    addFormula(sweep, arguments)->required();
    sweep.add_flag("--remedies", arguments.addsRemedies, "Also measure the known remedies that fit it.");
    addMeasuringFlags(sweep, arguments);
    addFileFlags(sweep, arguments.file);

    CLI::App& eval = addCommand("eval", "Explain one input.", explainInput);
    addOneInputFlags(eval, arguments);
    eval.add_option("--observed", arguments.observed, "A number that you saw: can rounding account for it?")
        ->type_name("VALUE");
    addKeepingFlags(eval, arguments);

    addAdviceFlags(
        addCommand("advise", "Find the option that does the damage, and what to build with.", adviseOnOptions),
        arguments);

    CLI::App& drift = addCommand("drift", "Feed a result back, again and again.", followDrift);
    addOneInputFlags(drift, arguments);
    addRepeatable(drift, "--feed", arguments.feeds, "NAME",
                  "An input that takes the result. Those that the formula assigns are carried over.")
        ->required();
    drift.add_option("--repeat", arguments.repetitions, "How many times.")
        ->type_name("N")
        ->check(CLI::NonNegativeNumber.description(""))
        ->required();
    addKeepingFlags(drift, arguments);

    CLI::App& repro = addCommand("repro", "Write a program that stands alone, for a bug report.", writeRepro);
    addOneInputFlags(repro, arguments);
    repro.add_option("--out", arguments.out, "The C or CUDA file to write.")->type_name("FILE")->required();

    CLI::App& show = addCommand("show", "Print a saved run, or several as one.", showRun);
    show.add_option("RUN", arguments.runs, "A run file. Repeatable.")->required();
    show.add_option("--save", arguments.save, "Save them as one run.")->type_name("RUN");
    addCheckFlag(show, arguments);

    CLI::App& diff =
        addCommand("diff", "Show what changed between two saved runs; exit with 1 if a cell is worse.", diffRuns);
    diff.add_option("OLD", arguments.subject, "The earlier run.")->required();
    diff.add_option("NEW", arguments.newRun, "The later one.")->required();
    addRepeatable(diff, "--pair", arguments.pairs, "OLD=NEW", "Compare two devices whose ids differ.");
    diff.add_flag("--strict", arguments.isStrict, "Exit with 1 on any change.");

    CLI::App& resume = addCommand("resume", "Measure what an unfinished run lacks.", resumeRun);
    resume.add_option("RUN", arguments.subject, "A run file.")->required();
    resume.add_flag("--retry", arguments.retries, "Also measure again what crashed or timed out.");
    addTimeoutFlag(resume, arguments);
    addCheckFlag(resume, arguments);

    refuseEmptyArguments(argc, argv);
    try {
        app.parse(argc, argv);
    } catch (const CLI::ParseError& error) {
        if (app.get_subcommands().empty() && argc > 1 && argv[1][0] != '-') {
            throw InputError("There is no command '" + std::string(argv[1]) + "'. Run with --help for a list.");
        }
        return app.exit(error) == 0 ? ExitStatus::Done : ExitStatus::BadInput;
    }
    std::error_code ignored;
    if (std::filesystem::equivalent(arguments.save, arguments.addTo, ignored)) {
        throw InputError("--save would replace the run that --add-to adds to. Give only one of them.");
    }
    return actions.at(app.get_subcommands().front())(arguments);
}

int fail(const std::exception& error, ExitStatus status)
{
    std::cerr << "ulpscope-cli: " << messageOf(error) << '\n';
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
        return fail(error, ExitStatus::NotMeasured);
    } catch (const DeviceFailure& error) {
        return fail(error, ExitStatus::NotMeasured);
    } catch (const std::exception& error) {
        return fail(error, ExitStatus::BadInput);
    }
}
