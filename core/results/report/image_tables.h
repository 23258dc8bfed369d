#pragma once

#include "core/records/run/run.h"
#include "core/results/report/text_table.h"

/// Tables that set devices side by side. The first row holds the headings; they are empty if there is nothing to show.
namespace ulpscope {

TextRows imageFormatTable(const Plan& plan);
/// In GB/s of values read, under the first option set.
TextRows readSpeedTable(const Run& run);

} // namespace ulpscope
