#pragma once

#include "core/run/explanation.h"
#include "ui/support/document.h"

namespace ulpscope::ui {

/// What the links of an explanation do.
struct ExplanationLinks {
    std::function<void(std::size_t lane)> showLane;
    std::function<void(const TriedRemedy&)> edit;
};

/// Its figures are those of one lane; without one, of the lane in which a device is farthest off.
Document explanationDocument(const Explanation& explanation, std::optional<std::size_t> lane,
                             const ExplanationLinks& links);

/// What is known before any device has answered.
Document explanationInTheMaking(const Explanation& explanation);

/// A remedy's formula, type and options, as far as they differ from those that it was tried in place of.
std::string changeText(const TriedRemedy& remedy, const std::string& formula, const OptionSet& options);
/// As in "better".
std::string verdictText(const TriedRemedy& remedy);

} // namespace ulpscope::ui
