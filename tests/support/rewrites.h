#pragma once

#include "core/measuring/rewrite/rewrite_search.h"

#include <string>

namespace ulpscope::testing {

/// From ranges as the command line takes them, with spaces between. An input without one takes every value.
InputSet rangesOf(const Formula& formula, const std::string& ranges);

struct RewriteCheck {
    double before = 0; ///< The largest error in ULP.
    double after = 0;
    std::size_t worse = 0; ///< Inputs where the rewrite is beyond 16 ULP, and four times as far off as the formula.
};

/// In IEEE arithmetic against the formula's exact values. It shares neither its samples nor its rules with the search.
RewriteCheck checkRewrite(const Formula& formula, const std::string& rewrite, InputSet inputs, std::size_t samples);

} // namespace ulpscope::testing
