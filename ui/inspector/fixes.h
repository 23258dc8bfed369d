#pragma once

#include "core/records/run/advice.h"
#include "core/records/run/explanation.h"
#include "core/results/document/document.h"
#include "ui/state/comparison.h"

namespace ulpscope::ui {

/// Other flags or another formula for one side, as it was measured.
struct Fix {
    std::string title;
    std::string formula; ///< Empty if that stays.
    ScalarType type = ScalarType::Float;
    Side side;
    std::string line; ///< To copy: the flags, the pragma or the formula.
    std::string outcome;
    std::optional<double> relativeTime;
    bool isRecommended = false;
    bool isRewrite = false; ///< It answers to the exact value of the formula that it replaces.
    std::string label;      ///< For a legend, in place of the formula; or empty.
};

// The recommended one comes first.

/// From one input.
std::vector<Fix> fixesOf(const Explanation& explanation, const DeviceAnswer& answer);
/// From a function's whole range.
std::vector<Fix> fixesOf(const Advice& advice, const DeviceAdvice& result);

/// From the other sets of flags that the work has measured on A, if one is clearly more accurate.
std::vector<Fix> fixesAmongFlags(const Comparison& comparison);

/// As in "1.04 times as long"; empty if it was not timed.
std::string timeText(const Fix& fix);
/// One table, with links that try and copy each.
Document fixTable(const std::vector<Fix>& fixes);

} // namespace ulpscope::ui
