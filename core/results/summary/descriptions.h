#pragma once

#include "core/results/summary/findings.h"

/// Findings that accuse nobody: what devices do where they may do as they like.
namespace ulpscope {

/// How devices differ out of range, and the portable spelling.
std::vector<Finding> conversionFindings(const Run& run);
/// Whether doubles survive, and the filters' weights.
std::vector<Finding> imageFindings(const Run& run);

int filterBits(const Figures& figures);
/// As in "8 bits (257 values)", or "at least 16 bits" if every position had a weight of its own.
std::string filterPrecisionText(const Figures& figures);

} // namespace ulpscope
