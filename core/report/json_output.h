#pragma once

#include "core/driver/discovery.h"
#include "core/runner/runner.h"

/// The JSON that scripts rely on. See docs/command-line.md: names and shapes may be added, never changed.
namespace ulpscope {

std::string devicesJson(const Inventory& inventory);
std::string probesJson();
std::string runJson(const Run& run, const std::optional<RunTime>& time = {});

} // namespace ulpscope
