#pragma once

#include "core/measuring/rewrite/egraph.h"

namespace ulpscope {

/// Applies the identities, algebra and series where the graph's root loses accuracy, until it is accurate or the graph
/// has reached a fixed size.
void saturate(EGraph& graph, Terms& terms);

} // namespace ulpscope
