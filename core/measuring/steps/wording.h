#pragma once

#include "core/records/run/explanation.h"

/// The sentences of an explanation.
namespace ulpscope {

/// As in "0.5" or "(0.5, -0)". A NaN's sign means nothing, and is left out.
std::string lanesText(std::span<const Scalar> lanes);
/// As in "PoCL CPU with -cl-mad-enable".
std::string subjectInWords(const Device& device, const OptionSet& options);
/// As in "a product fused into a sum".
std::string causeInWords(Cause cause);
/// Which result comes from a launch of many work-items and which from a launch of one; empty if they are the same.
std::string launchSizesInWords(const DeviceAnswer& answer);
/// Where a remedy fails, as in "worse at x = 5.3, where it gives 4 for 3".
std::string counterexampleInWords(const InputPoint& point, const Counterexample& example);
/// The sighting must have an origin.
std::string observedInWords(const ObservedValue& sighting);

/// What it all comes to, and what to change.
std::string conclusionOf(const Explanation& explanation);
std::string remedyOf(const Explanation& explanation);

} // namespace ulpscope
