#pragma once

#include "core/basics/number/json_values.h"
#include "core/math/formula/lowered.h"

namespace ulpscope {

// These members' names are part of the run format.
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(SourceChoices, function, output, flags, types)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Lowered, text, type, choices, function, functions, output, outputs, inferredTypes,
                                   otherNames, assumptions, vectorWidth, hasWholeVectors)

} // namespace ulpscope
