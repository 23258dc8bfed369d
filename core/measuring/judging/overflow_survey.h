#pragma once

#include "core/math/formula/conversion.h"
#include "core/records/run/out_of_range.h"
#include "core/records/run/results.h"

namespace ulpscope {

/// Whether one out-of-range result is what wrapping gives, and what clamping gives. The input must be finite.
bool fitsWrapping(const Conversion& conversion, Scalar input, Scalar result);
bool fitsClamping(const Conversion& conversion, Scalar input, Scalar result);

/// What a device did where the specification leaves the result open; nothing if no finite input was of that kind.
/// The inputs must be in ascending order.
std::optional<OutOfRange> surveyOverflow(const Conversion& conversion, const Column& inputs, const Results& results);

} // namespace ulpscope
