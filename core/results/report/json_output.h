#pragma once

#include "core/devices/driver/discovery.h"
#include "core/measuring/runner/runner.h"
#include "core/results/compare/run_diff.h"

/// The JSON that scripts rely on. See docs/command-line.md: names and shapes may be added, never changed.
namespace ulpscope {

std::string devicesJson(const Inventory& inventory);
std::string probesJson();
std::string runJson(const Run& run, const std::optional<RunTime>& time = {});
/// As runJson(), with only some of a recording's launches.
std::string recordingJson(const Run& run, const std::vector<std::size_t>& indices);
std::string diffJson(const RunDiff& diff);
std::string answerJson(const Answer& answer);
std::string reproJson(const std::string& file, const std::string& buildCommand, const Answer& explanation);

} // namespace ulpscope
