#pragma once

#include "core/records/run/question.h"

#include <stop_token>

namespace ulpscope {

/// With no subjects it starts no driver, and is quick. Throws InputError or Cancelled.
Explanation explain(const Question& question, const std::stop_token& stop = {});

/// What an explanation cannot cover, for showing beside one.
inline constexpr std::string_view outOfReach =
    "One formula at one input is all that this covers. Loops, sums over many values (whose order differs between "
    "devices), atomics, races and wrong indices are out of its reach.";

} // namespace ulpscope
