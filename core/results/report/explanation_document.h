#pragma once

#include "core/records/run/explanation.h"
#include "core/results/document/document.h"

namespace ulpscope {

/// The part of an explanation that is on show. What is left empty is the most telling.
struct ExplanationPart {
    std::optional<std::size_t> lane;
    std::optional<std::size_t> answer; ///< Whose remedies.
};

Document explanationDocument(const Explanation& explanation, const ExplanationPart& part = {});

/// A remedy's formula and type, as far as they differ from those that it was tried in place of.
std::string changeText(const TriedRemedy& remedy, const std::string& formula, const OptionSet& options);
/// As in "better".
std::string verdictText(const TriedRemedy& remedy);

} // namespace ulpscope
