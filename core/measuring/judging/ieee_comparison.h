#pragma once

#include "core/measuring/judging/assessment.h"

namespace ulpscope {

struct IeeeComparison {
    bool isConclusive = false; ///< Strict IEEE arithmetic is accurate there, so that a device's error is its own.
    std::optional<std::size_t> brokenSample; ///< The device's worst, if it is conclusive and that error is broken.
};

/// Over a whole type a formula has no scale, and even a strict device loses every digit somewhere. So this takes the
/// scaled errors of the device and of strict IEEE arithmetic only where the unbounded inputs are of moderate size.
IeeeComparison compareOnModerateInputs(const Assessment& assessment, const std::stop_token& stop);

} // namespace ulpscope
