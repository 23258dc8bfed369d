#pragma once

#include "core/records/run/recording.h"
#include "core/results/document/document.h"
#include "core/results/summary/findings.h"

namespace ulpscope {

/// Why the launch has no data, and what would get it, in full sentences.
std::string omissionText(const Recording& recording, const ListedLaunch& listed);

/// As in "same bits", "3.1e-7", "off by 1" or "not repeatable".
std::string differenceText(const RankedLaunch& launch);

/// What is in the recording or what replaying it showed, then where to look, then what it lacks.
std::vector<Finding> recordingFindings(const Launches& launches);

/// A row for each kernel, the largest difference first.
Document recordingDocument(const Launches& launches);

} // namespace ulpscope
