#pragma once

#include "core/records/run/run.h"

namespace ulpscope {

/// Gives a swept cell the hashes of its finished bins. Their sum becomes its fingerprint, which so covers every result
/// and not only those that the cell keeps.
void setBinHashes(Cell& cell, std::span<const Fingerprint> hashes);

} // namespace ulpscope
