#pragma once

#include "core/basics/base/enum_names.h"

#include <cstdint>

namespace ulpscope {

/// Why a recording lists a launch, but cannot replay it.
enum class Omission : std::uint8_t {
    None,
    NotChosen,
    AfterFirst, ///< Enough earlier launches of its kernel were kept.
    Budget,
    DiskFull,
    NoSource,
    SharedVirtualMemory,
    UnknownArgument,
    Unreadable, ///< The driver did not hand over a buffer's contents.
    Refused,    ///< The driver did not accept the launch.
    NotStarted, ///< It was still waiting for other work.
    Empty,      ///< It has no work-items.
    Graph,
    OldDriver,
    BadSource,   ///< Clang cannot read the source.
    WrongSource, ///< The source does not give the recorded bits on the recording device.
    Lost,        ///< Even its entry could not be written.
};

constexpr auto enumNames(Omission)
{
    return std::array{"none",
                      "not-chosen",
                      "after-first",
                      "budget",
                      "disk-full",
                      "no-source",
                      "shared-virtual-memory",
                      "unknown-argument",
                      "unreadable",
                      "refused",
                      "not-started",
                      "empty",
                      "graph",
                      "old-driver",
                      "bad-source",
                      "wrong-source",
                      "lost"};
}

} // namespace ulpscope
