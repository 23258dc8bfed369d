#pragma once

#include "core/records/launch/defect.h"
#include "core/source/listing/listing.h"

#include <limits>
#include <stop_token>

namespace ulpscope {

struct CompilerMessage;

/// Which values decide branches and conversions, and are stored in the end.
enum class Arithmetic : std::uint8_t {
    Strict,  ///< Each operation and built-in is correctly rounded in its own type, and nothing is fused.
    Precise, ///< Values keep a higher precision, in memory too, and are rounded once the kernel has ended.
};

constexpr auto enumNames(Arithmetic)
{
    return std::array{"strict", "wide"};
}

/// A byte of one of a launch's `storage`.
struct StoragePlace {
    std::size_t storage = 0;
    std::uint64_t offset = 0;
};

/// A step is one scalar instruction; slower ones count as several. Enough to check some work-groups of any kernel in a
/// fraction of a second.
inline constexpr std::uint64_t stepsForChecks = 40'000'000;
inline constexpr std::uint64_t maxInterpretedSteps = 2'000'000'000;

struct InterpretationRequest {
    std::string text; ///< A listing's `text`, or a variant of it. The launch gives its language and flags.
    Launch launch;
    Arithmetic arithmetic = Arithmetic::Strict;
    bool looksForDefects = true;
    /// Work-groups are run until this is reached: first those that write `places`, then the first and the last.
    std::uint64_t stepLimit = stepsForChecks;
    std::vector<StoragePlace> places;
    std::optional<WorkSize> onlyWorkItem; ///< If given, only the group with this global id is run.
    Dialect dialect;                      ///< The one that the text was read for.
};

/// How a kernel accessed a buffer, an image or local memory.
struct MemoryUse {
    /// The bytes that it tried to reach, within bounds or not.
    std::int64_t begin = std::numeric_limits<std::int64_t>::max();
    std::int64_t end = std::numeric_limits<std::int64_t>::min();
    std::uint64_t reads = 0;
    std::uint64_t writes = 0;
    /// Of an image: the size that would hold all the pixels that it tried to reach, and the type that it took them for.
    std::array<std::uint64_t, 3> pixels{};
    std::optional<ScalarType> texelType;

    bool isUsed() const { return reads + writes > 0; }
};

struct Interpretation {
    std::string obstacle;        ///< Why the kernel cannot be interpreted, in which case the rest is empty.
    std::uint64_t groupsRun = 0; ///< To their end. It is 0 if the first did not end within the step limit.
    std::uint64_t groupsInAll = 0;
    std::uint64_t steps = 0;
    std::vector<Defect> defects;
    std::vector<Buffer> storage;
    /// Empty if every group was run. Otherwise, for each of `storage`, a 1 for each byte whose final value is known.
    std::vector<Buffer> known;
    /// For each of `storage`, the type of most of what was stored in it; nothing if nothing was.
    std::vector<std::optional<ScalarType>> storedTypes;
    /// For each of the request's `places`, the global id of the work-item that wrote it last, if that was found.
    std::vector<std::optional<WorkSize>> writers;
    std::vector<MemoryUse> uses; ///< For each argument.
    MemoryUse sharedUse;         ///< Of CUDA's dynamic shared memory.
};

/// Runs a launch in ulpscope-compiler's interpreter. Throws InputError or Cancelled.
Interpretation interpret(const InterpretationRequest& request, const std::stop_token& stop = {});
/// For one or more requests with the same text, kernel and dialect, which is compiled only once.
std::vector<Interpretation> interpretEach(const std::vector<InterpretationRequest>& requests,
                                          const std::stop_token& stop = {});

/// The part of interpretEach() that runs in ulpscope-compiler: it unpacks requests, and packs what `run` makes of them.
CompilerMessage answerInterpret(const CompilerMessage& message,
                                std::vector<Interpretation> (*run)(const std::vector<InterpretationRequest>&));

} // namespace ulpscope
