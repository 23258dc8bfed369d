#pragma once

#include "core/devices/driver/discovery.h"
#include "core/records/run/run.h"

/// Plain text for a terminal.
namespace ulpscope {

std::string devicesText(const Inventory& inventory);
std::string probesText();
std::string runText(const Run& run);
std::string explanationText(const Explanation& explanation);
std::string driftText(const Drift& drift);
std::string adviceText(const Advice& advice);

} // namespace ulpscope
