#pragma once

#include "core/measuring/steps/replay.h"

namespace ulpscope {

struct Diagnosis {
    Cause cause = Cause::None;
    Evidence evidence;
    /// The step that the difference comes from, if the device's steps, run alone, give the same bits.
    std::optional<DeviatingStep> provenStep;
};

/// Why a device's result is not IEEE's. A cause is named only if a model of it gives the same bits, or a rerun without
/// it removes the difference.
Diagnosis diagnose(const Stepper& stepper, Trials& trials, const OptionSet& options, const Row& results);

/// The options that should rule a cause out; the same options if none can.
OptionSet optionsWithout(Cause cause, const OptionSet& options, Api api);

} // namespace ulpscope
