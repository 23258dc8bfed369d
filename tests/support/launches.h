#pragma once

#include "core/diagnosis/blame/find_blame.h"
#include "core/measuring/launches/measure_launch.h"
#include "core/records/probe/random.h"
#include "tests/support/interpreted.h"

namespace ulpscope::testing {

/// `arguments` are as for choicesFrom().
Launch launchOf(const std::string& text, WorkSize global, WorkSize local, std::string_view arguments);

/// Measures a launch on two subjects, and blames its lines. B may be strict IEEE.
Blame blameOf(const MeasuredLaunch& launch, const Subject& a, const Subject& b, LaunchContext& context,
              bool triesFixes = false);

/// A random kernel in which one line makes results differ by far more than any rounding.
struct PlantedKernel {
    Launch launch;
    unsigned line = 0;
    Cause cause = Cause::None;
    OptionSet options; ///< That it needs.
};

/// An approximate built-in is `native_sin` of large numbers, which only some devices get wrong.
PlantedKernel plantedKernel(Random& random, Cause cause, unsigned statements = 16);
/// One that gives IEEE's bits wherever fusing is turned off.
Launch faultlessKernel(Random& random);

} // namespace ulpscope::testing
