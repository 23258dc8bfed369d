#include "core/measuring/sweep/bin_hashes.h"

namespace ulpscope {

void setBinHashes(Cell& cell, std::span<const Fingerprint> hashes)
{
    Column column(ScalarType::ULong);
    Fingerprint sum;
    for (const Fingerprint hash : hashes) {
        column.append({ScalarType::ULong, Bits(hash.value)});
        sum.value += hash.value;
    }
    cell.figures->fingerprint = sum;
    cell.binHashes.emplace(column);
}

} // namespace ulpscope
