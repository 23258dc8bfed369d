#pragma once

#include "core/basics/number/matching_rows.h"
#include "core/results/inspection/chart_data.h"

namespace ulpscope {

/// Where an ascending table holds these inputs.
std::optional<std::size_t> findRow(const Table& table, const Row& inputs);

/// The sample of `other` that has the same inputs. Of a file's equal rows, it is the very same row.
std::optional<std::size_t> counterpartOf(const Trace& trace, std::size_t sample, const Trace& other);

/// How two devices' results for one input relate.
struct Gap {
    bool differs = false; ///< In any bit, with all NaNs counting as one.
    /// How many steps of the type lie between the results; the most, of several outputs. There is no such number if
    /// only one is NaN or unwritten.
    std::optional<std::uint64_t> steps = 0;
    Wide size = 0; ///< |first - second| of that output.
    std::size_t output = 0;
};

Gap gapBetween(const Assessment& first, std::size_t i, const Assessment& second, std::size_t j);
/// The same, but NaNs differ by their payloads where the traces compare those.
Gap gapBetween(const Trace& first, std::size_t i, const Trace& second, std::size_t j);

/// How two cells differ on the inputs that both hold.
struct TraceComparison {
    Disagreement disagreement;         ///< Leaves out the inputs that were picked for being bad.
    std::uint64_t withoutDistance = 0; ///< Inputs on which only one gives a number.
    std::uint64_t mostSteps = 0;
    std::optional<std::size_t> farthest; ///< A sample of the first trace.
};

TraceComparison compare(const Trace& first, const Trace& second);

/// How far two cells of one probe are apart on its generated inputs. It needs no reference, and so is quick.
struct Difference {
    Disagreement disagreement;
    /// The largest distance, scaled as errors are. It is infinite if only one of them gives a number somewhere.
    double scaled = 0;
};

Difference differenceOf(const Cell& first, const Cell& second);

/// Says how the two traces of a study differ, and whether that is a count or an estimate.
std::string comparisonSentence(const ChartData& chartData);

} // namespace ulpscope
