#pragma once

#include "core/math/spec/option_set.h"
#include "core/records/run/device.h"

namespace ulpscope {

/// Every subset, the smaller first; of equal size, those with the earlier units first.
std::vector<OptionSet> subsetsOf(const std::vector<std::string>& units);

/// The sets worth timing in place of `asked`. Each keeps its flags that are not about accuracy, such as -cl-std.
std::vector<OptionSet> speedCandidates(const Device& device, const OptionSet& asked);
/// Those that ask for more accuracy than no options do.
std::vector<OptionSet> strictCandidates(const Device& device, const OptionSet& asked);
/// Every combination of the flags that change bits, the fewer first.
std::vector<OptionSet> matchCandidates(const Device& device);

/// Of sets that keep the tolerance, the one to build with in place of `asked`. It depends only on their flags and
/// order.
OptionSet preferredSet(const OptionSet& asked, const std::vector<OptionSet>& keeping);

} // namespace ulpscope
