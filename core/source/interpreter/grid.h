#pragma once

#include "core/source/interpreter/program.h"

namespace ulpscope::interpreter {

using Triple = std::array<std::uint64_t, 3>;

/// The first dimension runs fastest.
inline Triple positionAt(std::uint64_t number, const Triple& size)
{
    return {number % size[0], number / size[0] % size[1], number / size[0] / size[1]};
}

inline std::uint64_t numberAt(const Triple& position, const Triple& size)
{
    return (position[2] * size[1] + position[1]) * size[0] + position[0];
}

inline std::uint64_t countOf(const Triple& size)
{
    return size[0] * size[1] * size[2];
}

/// A launch's work-items, and how they fall into groups.
struct Grid {
    std::size_t dimensions = 1;
    Triple global{1, 1, 1};
    Triple local{1, 1, 1};
    Triple offset{};
    Triple groups{1, 1, 1};

    /// Throws InputError for sizes that no device takes.
    Grid(const Launch& launch, const WorkSize& requiredGroup);

    /// The last group of a dimension may be smaller than the others.
    Triple sizeOf(const Triple& group) const;
    WorkSize globalId(std::uint64_t group, std::uint64_t item) const;
    /// Throws InputError if there is no such work-item.
    std::uint64_t groupOf(const WorkSize& globalId) const;
    std::uint64_t answer(WorkItemQuery query, std::uint64_t dimension, const Triple& group, const Triple& item) const;
};

} // namespace ulpscope::interpreter
