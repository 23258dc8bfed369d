#pragma once

#include "core/records/run/drift.h"
#include "core/results/document/document.h"

namespace ulpscope {

Document driftDocument(const Drift& drift);

} // namespace ulpscope
