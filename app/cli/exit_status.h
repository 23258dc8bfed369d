#pragma once

#include "core/records/run/run.h"

namespace ulpscope::cli {

enum class ExitStatus : std::uint8_t { Done = 0, CheckFailed = 1, BadInput = 2, NotMeasured = 3, Interrupted = 130 };

/// What a command asked of a run.
struct Expectations {
    bool checks = false;       ///< Whether --check was given.
    bool namesDevices = false; ///< Whether --device was, so that each device must have a result.
};

/// Judges a run's cells and answers together. If something was not measured, it says what on standard error.
ExitStatus exitStatusOf(const Run& run, Expectations expectations);

} // namespace ulpscope::cli
