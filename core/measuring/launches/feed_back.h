#pragma once

#include "core/measuring/launches/launch_context.h"
#include "core/records/run/launch_drift.h"
#include "core/records/run/question.h"

namespace ulpscope {

inline constexpr std::size_t maxFedLaunches = 100'000;

struct FeedQuestion {
    std::vector<Feed> feeds;
    std::size_t repetitions = 0;
    /// Each with whether it is to run the port. The first is the one that the others are compared with.
    std::vector<std::pair<Subject, bool>> subjects;
};

/// Throws InputError unless each output fits its input.
void checkFeeds(const Launch& launch, const std::vector<Feed>& feeds, std::size_t repetitions);

/// Launches a kernel again and again, on each subject and on both references, each with its own outputs as the next
/// inputs. All other arguments start each launch as they were given. Once the context is stopped, it returns what it
/// has. `progressed` is told the number of each launch. Throws InputError.
LaunchDrift feedBack(const MeasuredLaunch& measured, const FeedQuestion& question, LaunchContext& context,
                     const std::function<void(std::size_t)>& progressed = {});

} // namespace ulpscope
