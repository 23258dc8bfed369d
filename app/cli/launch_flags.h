#pragma once

#include "app/cli/commands.h"
#include "core/measuring/launches/launch_context.h"
#include "core/records/run/launches.h"

namespace ulpscope::cli {

/// A kernel's file and all that it is launched with.
struct LaunchFlags {
    std::string file;
    std::string kernel;
    std::string global;
    std::string local;
    std::string grid;
    std::string offset;
    std::optional<std::uint64_t> sharedBytes;
    std::vector<std::string> arguments;
    std::vector<std::string> definitions;
    std::vector<std::string> includeFolders;
    std::string portFile;
    std::string portKernel;
    std::vector<std::string> savedOutputs;

    /// All but the file, which a command takes in its own way.
    void addLaunchFlags(CLI::App& command);
    /// Of those, the ones that a command for formulas does not have too.
    void addSizesAndArguments(CLI::App& command);
    bool givesLaunch() const;

    /// The launch with its port, and the saved outputs as results of devices of their own. `sets` are those that it
    /// will be built with. Throws InputError.
    Launches read(LaunchContext& context, const std::vector<OptionSet>& sets) const;
};

} // namespace ulpscope::cli
