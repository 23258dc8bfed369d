#pragma once

#include "core/diagnosis/intended.h"
#include "core/diagnosis/steps.h"
#include "core/reference/exact.h"
#include "core/run/explanation.h"

namespace ulpscope {

/// What one node is in one lane, in real arithmetic.
struct RealValue {
    Exact exact;
    std::optional<Exact> intended; ///< Where the decimals as typed give another value.
    LaneValue shown;

    bool isReal() const { return shown.exact.has_value(); }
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
