#include "core/source/interpreter/grid.h"

#include <algorithm>

namespace ulpscope::interpreter {

Grid::Grid(const Launch& launch, const WorkSize& requiredGroup) : dimensions(launch.global.size())
{
    constexpr std::uint64_t usualGroup = 64;
    constexpr double largestGroup = 16384;
    const WorkSize& given = launch.local.empty() ? requiredGroup : launch.local;
    if (dimensions < 1 || dimensions > 3 || std::ranges::count(launch.global, 0) + std::ranges::count(given, 0) > 0) {
        throw InputError("A launch needs one to three work sizes, and none of them may be 0.");
    }
    double groupSize = 1;
    double itemCount = 1;
    for (std::size_t d = 0; d < dimensions; ++d) {
        global[d] = launch.global[d];
        offset[d] = d < launch.offset.size() ? launch.offset[d] : 0;
        local[d] = d < given.size() ? given[d] : given.empty() && d == 0 ? usualGroup : 1;
        while (given.empty() && global[d] % local[d] != 0) {
            --local[d];
        }
        groups[d] = (global[d] - 1) / local[d] + 1;
        groupSize *= static_cast<double>(local[d]);
        itemCount *= static_cast<double>(global[d]);
    }
    if (groupSize > largestGroup || itemCount > 0x1p62) {
        throw InputError("The interpreter takes at most 16,384 work-items in a group, and 2^62 in all.");
    }
}

Triple Grid::sizeOf(const Triple& group) const
{
    Triple size{};
    for (std::size_t d = 0; d < 3; ++d) {
        size[d] = std::min(local[d], global[d] - group[d] * local[d]);
    }
    return size;
}

WorkSize Grid::globalId(std::uint64_t group, std::uint64_t item) const
{
    const Triple position = positionAt(group, groups);
    WorkSize id(dimensions);
    for (std::size_t d = 0; d < dimensions; ++d) {
        id[d] = answer(WorkItemQuery::GlobalId, d, position, positionAt(item, sizeOf(position)));
    }
    return id;
}

std::uint64_t Grid::groupOf(const WorkSize& globalId) const
{
    Triple group{};
    for (std::size_t d = 0; d < std::min(dimensions, globalId.size()); ++d) {
        if (globalId[d] - offset[d] >= global[d]) {
            throw InputError("The launch has no work-item with that global id.");
        }
        group[d] = (globalId[d] - offset[d]) / local[d];
    }
    return numberAt(group, groups);
}

std::uint64_t Grid::answer(WorkItemQuery query, std::uint64_t dimension, const Triple& group, const Triple& item) const
{
    using enum WorkItemQuery;
    if (dimension > 2) {
        return query >= GlobalSize && query <= GroupCount ? 1 : 0;
    }
    const auto fromStart = [&](std::size_t d) { return group[d] * local[d] + item[d]; };
    switch (query) {
    case GlobalId: return offset[dimension] + fromStart(dimension);
    case LocalId: return item[dimension];
    case GroupId: return group[dimension];
    case GlobalSize: return global[dimension];
    case LocalSize: return sizeOf(group)[dimension];
    case EnqueuedLocalSize: return local[dimension];
    case GroupCount: return groups[dimension];
    case Offset: return offset[dimension];
    case GlobalLinearId: return numberAt({fromStart(0), fromStart(1), fromStart(2)}, global);
    case LocalLinearId: return numberAt(item, sizeOf(group));
    case Dimensions: break;
    }
    return dimensions;
}

} // namespace ulpscope::interpreter
