#pragma once

#include "core/source/listing/listing.h"

namespace ulpscope::frontend {

/// What readKernel() asks of ulpscope-compiler. Throws CompileError or InputError.
Listing listingOf(const ReadRequest& request);

} // namespace ulpscope::frontend
