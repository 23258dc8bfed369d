#pragma once

#include "core/results/document/document.h"
#include "core/results/summary/findings.h"

namespace ulpscope {

/// Every result of a run, device by device, with its answers and its findings.
Document runDocument(const Run& run);
/// A banner for each.
Document findingsDocument(std::span<const Finding> findings);
/// The details of a run's explanations, advice and drifts, whose conclusions are among its findings.
Document answersDocument(const Run& run);
/// Every probe of every suite.
Document catalogueDocument();

} // namespace ulpscope
