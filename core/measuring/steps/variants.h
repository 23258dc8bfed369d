#pragma once

#include "core/measuring/rewrite/remedy_titles.h"
#include "core/records/run/explanation.h"

namespace ulpscope {

/// A known remedy, applied to a formula.
struct Variant {
    RemedyId id;
    std::string formula;
    ScalarType type = ScalarType::Float;
    /// Whether it computes the same real function wherever the formula is defined. Rounding to nearest in place of
    /// truncating does not.
    bool keepsMeaning = true;
    bool isOnlyForComparing = false; ///< Rounding down or up can be right only by luck.
};

/// Every remedy that fits the formula's shape. None is known to be better until it has been measured.
std::vector<Variant> variantsOf(const Formula& formula);

/// The whole formula in the next wider type, with its inputs too and its literals as they were typed.
std::optional<Variant> withWiderInputs(const Formula& formula);
/// Nothing if it has no double literal.
std::optional<std::string> withFloatLiterals(const Formula& formula);

} // namespace ulpscope
