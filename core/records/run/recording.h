#pragma once

#include "core/records/launch/omission.h"
#include "core/records/run/launches.h"

#include <tuple>

namespace ulpscope {

/// What a recording knows of every launch, with or without its data.
struct ListedLaunch {
    std::string kernel;
    WorkSize global;
    WorkSize local;
    DeviceId device;   ///< The one that stands for the recorded results.
    OptionSet options; ///< Those of the program's that bear on arithmetic.
    /// The user named its source, so only reproducing the recorded bits shows that it is the right one.
    bool isSourceGiven = false;
    Omission omission = Omission::None;
    std::string detail; ///< Of the omission: an error code, an argument's name, or what clang said.

    auto operator<=>(const ListedLaunch&) const = default;
};

/// A program's launches in order. Those that have data are also among the `launches` of the answer that holds this.
struct Recording {
    enum class Cupti : std::uint8_t { Fine, Missing, Refusing };

    std::string program; ///< Its file's name. Its arguments and environment are not kept.
    int exitStatus = 0;
    std::string crash; ///< The signal that ended it, in words; or empty.
    bool posedAsGpu = false;
    bool forcedSource = false;
    std::uint64_t first = 0;
    std::uint64_t budget = 0;
    std::uint64_t unlisted = 0; ///< Launches past the limit of the list.
    std::uint64_t graphLaunches = 0;
    Cupti cupti = Cupti::Fine;
    /// For each device that stands for recorded results, the id of the real one.
    std::map<std::string, DeviceId> realIds;

    std::vector<ListedLaunch> distinct; ///< Most launches repeat an earlier one.
    std::vector<std::uint32_t> order;   ///< For each launch, its place in `distinct`.

    std::size_t size() const { return order.size(); }
    const ListedLaunch& operator[](std::size_t index) const { return distinct.at(order.at(index)); }
};

constexpr auto enumNames(Recording::Cupti)
{
    return std::array{"fine", "missing", "refusing"};
}

/// "1 launch", "4,096 launches".
std::string launchCountText(std::uint64_t count);

struct Run;

/// The first answer that is a recording, or null.
std::shared_ptr<const Launches> recordingIn(const Run& run);

// All that follows is for an answer that has a recording.

/// Null if the launch has no data.
std::shared_ptr<const MeasuredLaunch> launchNumbered(const Launches& launches, std::size_t index);

/// Whether it is the device that a launch was recorded on, whatever its driver's version now.
bool isRecordingDevice(const Launches& launches, std::size_t index, const Device& device);

/// The program's options, or the nearest to them in the device's API.
OptionSet recordedOptionsOn(const ListedLaunch& listed, const Device& device);

/// The result on the recording device, with the same driver and options; or null if there is none.
const LaunchResult* reproductionOf(const Launches& launches, const MeasuredLaunch& measured);

/// What replaying a launch has shown.
enum class Agreement : std::uint8_t {
    NotReplayed,
    Same,
    Differs,
    NotRepeatable, ///< The recording device gives other bits each time.
    NotReproduced, ///< It gives the same bits each time, but not the recorded ones.
    Unconfirmed,   ///< The user named its source, and no result shows that it is the right one.
};

constexpr auto enumNames(Agreement)
{
    return std::array{"not-replayed", "same", "differs", "not-repeatable", "not-reproduced", "unconfirmed"};
}

/// How far a launch's results lie from its first, which is the recorded one unless the program ended too early.
struct LaunchDifference {
    bool isLarge = false; ///< Beyond what grades a result as degraded. A whole number that is off by one is not.
    double scaled = 0;
    bool isOffByOne = false; ///< It lies in whole numbers, and none is further off.

    /// The larger is the one to look at first.
    auto rank() const { return std::tuple(isLarge, !isOffByOne && scaled > 0, scaled); }
};

LaunchDifference differenceOf(const MeasuredLaunch& measured, const LaunchResult& result);

/// Whether it has a NaN that was not there before the launch, or infinity where the reference has a number.
bool getsNan(const LaunchResult& result);

struct RankedLaunch {
    std::shared_ptr<const MeasuredLaunch> measured;
    Agreement agreement = Agreement::NotReplayed;
    LaunchDifference difference;            ///< The largest.
    const LaunchResult* farthest = nullptr; ///< The result that has it; null if all are the same.
};

RankedLaunch rankLaunch(const Launches& launches, const std::shared_ptr<const MeasuredLaunch>& measured);

struct KernelLaunches {
    std::string kernel;
    std::vector<RankedLaunch> withData;   ///< The largest difference first.
    std::vector<std::size_t> withoutData; ///< Their indices, in order.

    std::size_t count() const { return withData.size() + withoutData.size(); }
    std::size_t count(Agreement agreement) const;
};

/// A recording as it is shown. Only launches with data can be marked, so an earlier one may have been passed over.
struct RankedRecording {
    std::vector<KernelLaunches>
        kernels; ///< The largest difference first, and otherwise in order of their first launch.
    std::optional<std::size_t> firstNan;
    std::optional<std::size_t> firstLargeDifference;

    std::size_t count(Agreement agreement) const;
};

RankedRecording rankRecording(const Launches& launches);

} // namespace ulpscope
