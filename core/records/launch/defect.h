#pragma once

#include "core/records/launch/kernel_source.h"

#include <optional>

namespace ulpscope {

/// Something that makes a kernel's results undefined, whatever the arithmetic.
struct Defect {
    enum class Kind : std::uint8_t { Race, Uninitialised, OutOfBounds, Barrier };

    Kind kind = Kind::Race;
    SourceLine line;
    std::string memory;                  ///< The argument or variable, as the source names it; may be empty.
    std::optional<SourceLine> otherLine; ///< Of a race: the access that it conflicts with.
    bool isWrite = false;
    std::vector<std::uint64_t> workItem; ///< The global id of the first that met it.
    std::int64_t byteOffset = 0;         ///< Into `memory`.
    std::uint64_t byteSize = 0;          ///< Of `memory`.
    /// Whether it can change an output. Otherwise it is harmless for these arguments.
    bool reachesOutput = true;
};

constexpr auto enumNames(Defect::Kind)
{
    return std::array{"race", "uninitialised", "out-of-bounds", "barrier"};
}

} // namespace ulpscope
