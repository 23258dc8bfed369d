#pragma once

#include "core/records/probe/random.h"

#include <string>

namespace ulpscope::testing {

/// A formula of the floats x and y and the int n, with statements, branches, conversions and bit operations. Every
/// step is one that OpenCL requires to be correctly rounded, and none is left open.
/// It is plain unless it may branch.
std::string randomFormula(Random& random, bool mayBranch = false);

} // namespace ulpscope::testing
