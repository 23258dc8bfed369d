#pragma once

#include "core/records/run/launches.h"

#include <filesystem>

namespace ulpscope {

/// One output as a NumPy file of one dimension.
std::string npyOf(const Column& values);

/// Writes 0/NAME.npy, 1/NAME.npy and so on for each result's outputs, and strict/NAME.npy and reference/NAME.npy. Where
/// a reference covers only some work-groups, its other floating values are NaN. Throws InputError.
void dumpOutputs(const MeasuredLaunch& measured, const std::filesystem::path& folder);

} // namespace ulpscope
