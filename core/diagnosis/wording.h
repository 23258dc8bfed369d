#pragma once

#include "core/run/explanation.h"

/// The sentences of an explanation.
namespace ulpscope {

/// As in "0.5" or "(0.5, -0)". A NaN's sign means nothing, and is left out.
std::string lanesText(std::span<const Scalar> lanes);
/// As in "-cl-mad-enable", or "no options".
std::string optionsInWords(const OptionSet& options);
/// As in "PoCL CPU with -cl-mad-enable".
std::string subjectInWords(const Device& device, const OptionSet& options);
/// As in "a product fused into a sum".
std::string causeInWords(Cause cause);

/// What it all comes to, and what to change.
std::string conclusionOf(const Explanation& explanation);
std::string remedyOf(const Explanation& explanation);

} // namespace ulpscope
