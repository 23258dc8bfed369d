#pragma once

#include "core/records/run/explanation.h"
#include "ui/widgets/document.h"

namespace ulpscope::ui {

/// The part of an explanation that is on show. What is left empty is the most telling.
struct ExplanationPart {
    std::optional<std::size_t> lane;
    std::optional<std::size_t> answer; ///< Whose remedies.
};

/// What the links of an explanation do.
struct ExplanationLinks {
    std::function<void(const ExplanationPart&)> showPart;
    std::function<void(const TriedRemedy&)> edit;
};

Document explanationDocument(const Explanation& explanation, const ExplanationPart& part,
                             const ExplanationLinks& links);

/// What is known before any device has answered.
Document explanationInTheMaking(const Explanation& explanation);

/// A remedy's formula and type, as far as they differ from those that it was tried in place of.
std::string changeText(const TriedRemedy& remedy, const std::string& formula, const OptionSet& options);
/// As in "better".
std::string verdictText(const TriedRemedy& remedy);

} // namespace ulpscope::ui
