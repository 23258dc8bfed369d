#pragma once

#include "core/math/reference/exact.h"
#include "core/measuring/steps/intended.h"
#include "core/measuring/steps/steps.h"
#include "core/records/run/explanation.h"

namespace ulpscope {

/// What one node is in one lane, in real arithmetic.
struct RealValue {
    Exact exact;
    std::optional<Exact> intended; ///< Where the decimals as typed give another value.
    LaneValue shown;

    bool isReal() const { return shown.exact.has_value(); }
    /// How far the decimals as typed move the value, in ULP of `type`.
    Wide typingGap(ScalarType type) const;
    /// Whether that is more than a rounding or two would.
    bool isMovedByTyping(ScalarType type) const { return typingGap(type) >= (isFloating(type) ? 2 : 1); }
    const Exact& meant(ScalarType type) const { return isMovedByTyping(type) ? *intended : exact; }
};

/// The references of every node of a formula at one input.
struct NodeReferences {
    std::vector<std::vector<RealValue>> nodes; ///< In every lane.
    std::vector<RealValue> result;             ///< In as many lanes as a kernel stores.
    std::vector<InexactDecimal> decimals;

    static NodeReferences of(const Stepper& stepper);
};

/// Nothing unless both are numbers. The ULP is that of `type`, which need not be the value's own.
std::optional<Ulps> errorInUlps(Scalar value, const Exact& exact, ScalarType type);

/// The node as it was typed. A conversion that C makes by itself is spelled out.
std::string stepText(const Formula& formula, NodeId node);

} // namespace ulpscope
