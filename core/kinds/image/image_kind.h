#pragma once

#include "core/records/probe/probe_kind.h"

namespace ulpscope {

/// A probe of resources/catalogue/images.tsv, in which an image does the work of the formula.
const ProbeKind& imageKind();

} // namespace ulpscope
