#pragma once

#include "core/measuring/judging/assessment.h"

namespace ulpscope {

/// One device's answer for one input.
struct DeviceResult {
    Row results;
    SampleError error; ///< Certified.
    /// Of several outputs, the one that came out worst. The errors are the largest of any output.
    std::string worstOutput;
    /// If they are known, the inputs of all lanes of its vector: one lane can spoil another.
    std::vector<Row> lanes;

    static DeviceResult of(const Assessment& assessment, std::size_t sample);
    bool isWritten() const { return error.outcome != Outcome::Unwritten; }
    /// As in "0.94 ULP", "3.2 ULP, violates" or "flushed".
    std::string errorWords(Metric metric) const;
};

/// The exact value of each output, to 20 digits.
std::vector<std::string> exactTexts(const Assessment& assessment, std::size_t sample);

/// Exact values with only a few digits more than these results have.
std::vector<std::string> shortenedExact(std::vector<std::string> exact, const Row& results);

/// Each value as `write` spells it, with commas between.
std::string rowText(const Row& row, std::string (*write)(Scalar));

} // namespace ulpscope
