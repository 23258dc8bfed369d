#pragma once

#include "core/records/probe/probe_kind.h"

namespace ulpscope {

/// A formula that is one conversion of its input, be it from the suite or typed.
const ProbeKind& conversionKind();

} // namespace ulpscope
