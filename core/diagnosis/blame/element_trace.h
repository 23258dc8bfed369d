#pragma once

#include "core/diagnosis/blame/sides.h"
#include "core/source/variants/watched_variant.h"

namespace ulpscope {

/// A value that was logged. `place` is the same on every side for the same statement or operation.
struct LoggedValue {
    std::tuple<SourceLine, bool, std::size_t> place; ///< Its line, whether it is an operation, and its ordinal there.
    std::string label;
    Row lanes;
    std::size_t pass = 0; ///< How often that place was logged before.
};

using ValueLog = std::vector<LoggedValue>;

/// All that one work-item computed on the way to one value of an output.
struct WatchedElement {
    ElementTrace trace;
    ValueLog a;
    ValueLog b;
    ValueLog reference;
};

enum class WatchDepth : std::uint8_t { Statements, Operations };

/// A side that cannot be watched has an empty log. Throws Cancelled.
WatchedElement watchElement(const MeasuredLaunch& measured, const std::array<Side, 2>& sides, std::size_t output,
                            std::uint64_t index, LaunchContext& context, WatchDepth depth = WatchDepth::Statements);

/// The other log's value for the same place and pass, for each of a log's; null where it has none.
std::vector<const LoggedValue*> counterpartsIn(const ValueLog& other, const ValueLog& log);
/// Of the lane that differs most. NaN or infinity against another value counts as 1.
double relativeGap(const Row& first, const Row& second);

/// Where the gap between two logs jumps on its way to `outputGap`; nothing if it only creeps up.
std::optional<Growth> growthBetween(const ValueLog& first, const ValueLog& second, double outputGap,
                                    ScalarType outputType);
/// The statement at which the gap between A and B jumps most, and the one before it that widened the gap.
std::vector<SourceLine> suspectsIn(const WatchedElement& watched);
std::optional<SourceLine> firstNonFiniteIn(const ValueLog& log);

} // namespace ulpscope
