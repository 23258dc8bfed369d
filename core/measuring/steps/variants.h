#pragma once

#include "core/measuring/rewrite/rewrite_search.h"
#include "core/records/run/explanation.h"

namespace ulpscope {

/// Another way to write a formula.
struct Variant {
    RemedyId id;
    std::string formula;
    ScalarType type = ScalarType::Float;
    /// Whether it computes the same real function wherever the formula is defined. Rounding to nearest in place of
    /// truncating does not.
    bool keepsMeaning = true;
    bool isOnlyForComparing = false; ///< Rounding down or up can be right only by luck.

    /// For a rewrite that the search found, the inputs that it was checked on.
    std::shared_ptr<const RewriteChecks> checks;
    bool isLocal = false; ///< Those inputs all lie near one.

    Formula parsed(const Formula& original) const;
};

std::vector<Variant> variantsFrom(RewriteSearch search, ScalarType type);

/// The rewrites, among the changes of type, function and rounding that fit the formula; the cheaper first. None is
/// known to be better on a device until it has been measured.
std::vector<Variant> variantsOf(const Formula& formula, std::span<const Variant> rewrites = {});

/// The whole formula in the next wider type, with its inputs too and its literals as they were typed.
std::optional<Variant> withWiderInputs(const Formula& formula);
/// Nothing if it has no double literal.
std::optional<std::string> withFloatLiterals(const Formula& formula);

} // namespace ulpscope
