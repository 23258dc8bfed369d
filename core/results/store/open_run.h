#pragma once

#include "core/results/store/combined_runs.h"

#include <filesystem>

namespace ulpscope {

/// Loads a run, and judges by today's rules whatever an earlier release judged by others. Throws InputError or
/// Cancelled.
Run openRun(const std::filesystem::path& path, const std::stop_token& stop = {});

/// Opens runs and names them by their files, with as much of the folders as it takes to tell them apart.
std::vector<RunPart> openParts(const std::vector<std::string>& paths, const std::stop_token& stop = {});

} // namespace ulpscope
