#pragma once

#include "core/records/probe/input_set.h"

namespace ulpscope {

/// Adds a range for each input that has none: -8 to 8, or the widest of a few usual parts of that which keeps the
/// formula inside its domain wherever the precondition holds. Throws InputError if that does not parse.
std::map<std::string, Range> withDefaultRanges(const Formula& formula, std::map<std::string, Range> given = {},
                                               const std::string& where = "");

} // namespace ulpscope
