#pragma once

#include "core/basics/number/column.h"
#include "core/source/variants/strict_variant.h"

namespace ulpscope {

struct WatchedExpression {
    SourceSpan span;
    NumberType type;
    /// If it is given, the value is logged just before this expression, since its own place is assigned to.
    std::optional<SourceSpan> before;
};

/// The value that one of the watched expressions had.
struct WatchedValue {
    std::size_t expression = 0;
    Row lanes;
};

/// Logs the expressions as one work-item computes them, in a buffer that it adds to the launch's storage. Logging can
/// change the results, since it keeps the compiler from fusing and rearranging. Outer expressions must come first.
KernelVariant watchedVariant(const Listing& listing, Launch launch, const std::vector<WatchedExpression>& expressions,
                             WorkSize workItem);

/// In the order in which they were computed. A log holds about 100,000 values.
std::vector<WatchedValue> readWatchLog(const Buffer& log, const std::vector<WatchedExpression>& expressions);

} // namespace ulpscope
