#pragma once

#include "core/diagnosis/explain.h"
#include "core/run/drift.h"

namespace ulpscope {

inline constexpr std::size_t maxRepetitions = 100'000;

struct DriftQuestion {
    InputPoint start;
    std::string fedInput; ///< Its name.
    std::size_t repetitions = 100;
    std::vector<Subject> subjects;
    Seconds timeout = usualTimeout;
};

/// Each repetition is a launch of its own, as in a program that runs a kernel again and again.
/// Throws InputError or Cancelled.
Drift feedBack(const DriftQuestion& question, const std::stop_token& stop = {});

} // namespace ulpscope
