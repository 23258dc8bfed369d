#pragma once

#include "core/records/run/blame.h"
#include "core/results/document/document.h"

namespace ulpscope {

/// The marked source, the evidence, one element, the fixes and the recommended patch.
Document blameDocument(const Blame& blame);

/// A row for each statement, under the headings Line, Value, A, B, Reference and Gap.
TextRows traceRows(const ElementTrace& trace, const KernelSource& source);
/// Says if watching changed a result, or why there is nothing to show; otherwise empty.
std::string traceRemark(const ElementTrace& trace);

} // namespace ulpscope
