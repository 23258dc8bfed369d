#pragma once

#include "core/measuring/launches/launch_context.h"
#include "core/records/run/recording.h"

namespace ulpscope {

/// The launches that are named, and those of the kernels that match; or all, if there are neither. A launch without
/// data is among them only if it is named. Throws InputError for a number or a pattern that the recording lacks.
std::vector<std::size_t> chooseLaunches(const Launches& launches, const std::vector<std::size_t>& named = {},
                                        const std::vector<std::string>& kernelPatterns = {});

struct ReplayRequest {
    std::vector<std::size_t> launches;
    /// The recording device is run too, with the recorded options, if the context lists it as installed.
    std::vector<Device> devices;
    std::vector<OptionSet> optionSets; ///< Empty for each launch's recorded options.
};

struct ReplayListener {
    /// Called from any thread, with the number of launches that are done.
    std::function<void(std::size_t done, const std::string& activity)> progressed;
    /// Called after each launch with all results so far. Buffers take much memory, so it may save the answer and put
    /// what it reads back in its place.
    std::function<void(Launches&)> replayed;
};

/// Runs each launch from its recorded inputs, and adds the results. Those of an earlier version of a driver are kept
/// apart. Once the context is stopped, it returns what it has. Throws InputError for a damaged run.
Launches replayLaunches(Launches launches, const ReplayRequest& request, LaunchContext& context,
                        const ReplayListener& listener = {});

} // namespace ulpscope
