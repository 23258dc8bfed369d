#pragma once

#include "core/math/spec/option_set.h"
#include "core/measuring/rewrite/rewrite_checks.h"
#include "core/records/run/device.h"
#include "core/records/run/explanation.h"

#include <optional>

namespace ulpscope {

/// An input at which a device's result for a rewrite is clearly worse than its result for the formula, if there is one.
/// The options say what no result can be blamed for. Both columns have a row for each of the checks.
std::optional<Counterexample> worseOnDevice(const RewriteChecks& checks, const Formula& formula, const Column& results,
                                            const Column& asWritten, const Device& device, const OptionSet& options);

} // namespace ulpscope
