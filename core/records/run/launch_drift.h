#pragma once

#include "core/records/run/launches.h"

namespace ulpscope {

/// An argument that the kernel writes, and the one that begins the next launch with its contents. They may be the same.
struct Feed {
    std::string output;
    std::string input;
};

/// How far the outputs that are fed back lie from others, after each launch. A list is empty if there is nothing to
/// compare with, and ends early if either side failed.
struct LaunchTrajectory {
    DeviceId device;
    OptionSet options;
    bool isOfPort = false;
    Status status = Status::Ok;
    std::string message;
    std::vector<Distance> fromStrict;
    std::vector<Distance> fromReference;
    std::vector<Distance> fromFirst;
    std::optional<std::size_t> firstNonFinite; ///< The launch, from 1, that first gave NaN or infinity.
};

/// A kernel that is launched again and again on its own output.
struct LaunchDrift : Answer {
    std::size_t index = 0; ///< Of the launch that it starts from.
    Launch outline;        ///< See outlineOf().
    std::vector<Feed> feeds;
    std::size_t repetitions = 0;
    std::size_t finished = 0; ///< Fewer, if it was cancelled or every device failed.
    std::vector<LaunchTrajectory> results;
    std::vector<Distance> strictFromReference;
};

/// What it takes to ask for a launch again: no buffer, and of the source only its name and flags.
inline Launch outlineOf(Launch launch)
{
    const KernelSource& source = *launch.source;
    launch.source = std::make_shared<const KernelSource>(
        KernelSource{source.language, {{source.files.front().path}}, source.flags});
    launch.storage.clear();
    return launch;
}

} // namespace ulpscope
