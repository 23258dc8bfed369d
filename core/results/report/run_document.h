#pragma once

#include "core/results/document/document.h"
#include "core/results/summary/findings.h"

namespace ulpscope {

/// Every result of a run, device by device, with its answers and its findings.
Document runDocument(const Run& run);
/// Every probe of every suite.
Document catalogueDocument();

} // namespace ulpscope
