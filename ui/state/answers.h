#pragma once

#include "core/records/run/explanation.h"
#include "core/results/document/document.h"
#include "ui/state/work.h"

namespace ulpscope::ui {

/// How the window shows one of a run's saved answers.
struct AnswerView {
    std::array<Side, 2> sides;
    std::optional<FunctionId> function; ///< If the work has measured what it is about.
    FunctionRequest request;
    std::string conclusion; ///< In terms of A and B.
    Document details;
};

/// The formula of a point, with its type and width.
FunctionRequest requestOf(const InputPoint& point);
/// Such answers are shown with their kernels, not among the functions.
bool isAboutKernels(const Answer& answer);
/// As in "Explained: x = 5.2".
QString titleOf(const Answer& answer);
/// `sides` stay where the answer names no device.
AnswerView viewOf(const std::shared_ptr<const Answer>& answer, const Run& run, const std::array<Side, 2>& sides);

/// Null if it has none for that side.
const DeviceAnswer* answerOf(const Explanation& explanation, const Side& side);
/// Why A and B give what they give, a sentence or two at a time. `violations` are what the run knows of other outputs,
/// which an explanation of a recording does not see.
std::vector<std::string> reasonsOf(const Explanation& explanation, const std::array<Side, 2>& sides,
                                   const std::array<std::string, 2>& violations = {});

} // namespace ulpscope::ui
