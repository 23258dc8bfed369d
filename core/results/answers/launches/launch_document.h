#pragma once

#include "core/records/run/launches.h"
#include "core/results/document/document.h"

namespace ulpscope {

/// Its arguments, a row for each output of each result, and remarks on how they came about.
Document launchDocument(const Answer& answer, const MeasuredLaunch& measured);
Document launchesDocument(const Launches& launches);

} // namespace ulpscope
