#pragma once

#include "core/records/run/launches.h"
#include "core/results/store/combined_runs.h"

#include <stop_token>

namespace ulpscope {

/// What one run gave for an input.
struct Answered {
    Row results;               ///< Empty if the kernel stored nothing.
    std::optional<Ulps> error; ///< Certified; nothing where the result or the exact value is no number.
};

struct ChangedResult {
    Row inputs;
    /// Nothing where the bins' hashes tell the input and the step, but not the results.
    std::optional<Answered> before;
    std::optional<Answered> after;
    std::optional<std::uint64_t> steps; ///< Between the two; nothing if only one is a number.
    Change change = Change::Different;  ///< Whether it is now farther from the exact value, or nearer.
    bool isInferred = false;            ///< From a bin's hash, since at most one run kept this result.
};

/// Consecutive inputs of an exhaustive sweep, among which a result changed.
struct ChangedStretch {
    Row from;
    Row to;
};

/// How the results of two cells differ.
struct ChangedResults {
    static constexpr std::size_t mostListed = 20;

    std::uint64_t compared = 0;
    std::uint64_t count = 0; ///< Only a lower bound, if there are `unequalBins`.
    std::uint64_t farther = 0;
    std::uint64_t nearer = 0;
    std::uint64_t newlyViolating = 0;
    std::uint64_t noLongerViolating = 0;
    std::vector<ChangedResult> listed; ///< The greatest changes first.

    std::size_t bins = 0;
    std::size_t unequalBins = 0;
    std::vector<ChangedStretch> stretches;
    bool accountsForHashes = false; ///< The listed results alone explain every unequal hash.
};

struct CellChange {
    Change change = Change::Different;
    /// Keys of RunDiff::both. A cell that was added or removed has one.
    std::optional<CellKey> before;
    std::optional<CellKey> after;
    std::string sentence;
    ChangedResults results;
    bool lacksInputs = false; ///< The new cell did not try what the old one did, so this says too little.

    const CellKey& key() const { return after ? *after : *before; }
};

/// How one result of a launch changed.
struct LaunchChange {
    /// A result, with the launch that holds it in its own run.
    struct Side {
        std::shared_ptr<const MeasuredLaunch> launch;
        const LaunchResult* result = nullptr;
        DeviceId device; ///< In RunDiff::both.
    };

    Change change = Change::Different;
    /// One that was added or removed has one.
    std::optional<Side> before;
    std::optional<Side> after;
    std::string sentence;
    Distance distance; ///< Between the old and the new values.

    const Side& side() const { return after ? *after : *before; }
};

struct RunDiff {
    std::string oldName;
    std::string newName;
    std::shared_ptr<const Run> both; ///< With the devices kept apart, so that a cell can be charted old against new.
    std::vector<CellChange> changes; ///< The worse ones first.
    std::vector<LaunchChange> launchChanges; ///< The worse ones first.
    std::size_t unchanged = 0;
    std::size_t unrepeatable = 0; ///< Results of launches that differ, but also do so between identical runs.
    bool comparesLaunches = false;
    std::vector<std::string> gaps;    ///< A sentence for each way in which the comparison falls short of the old run.
    std::vector<std::string> remarks; ///< On drivers whose versions changed, and devices that one run lacks.
    std::string sentence;

    std::size_t count(Change change) const;
    bool hasChanges() const { return !changes.empty() || !launchChanges.empty(); }
};

/// A device of the old run, and the one of the new run to compare it with.
using DevicePairs = std::map<DeviceId, DeviceId>;

/// Adds to `chosen` the devices with the same id, and then a platform's only device with its only device: a driver
/// update can rename it.
DevicePairs pairDevices(const Plan& before, const Plan& after, DevicePairs chosen = {});

/// What changed from one run to another. It needs no device. Throws Cancelled, and InputError for a damaged run.
RunDiff diffOf(const RunPart& before, const RunPart& after, const DevicePairs& chosen = {},
               const std::stop_token& stop = {});

} // namespace ulpscope
