#pragma once

#include "app/export_command.h"
#include "core/results/inspection/output_data.h"

namespace ulpscope {

/// The run with only those results of its launches that --device and --options name. Throws InputError or NoSuchDevice.
std::shared_ptr<const Run> withResultsAskedFor(const Run& run, const ExportFlags& flags);
/// The output, the results and the range that the flags choose, or else those that differ most. Throws InputError.
OutputData outputAskedFor(const Run& run, const ExportFlags& flags);

} // namespace ulpscope
