#pragma once

#include "core/basics/number/column.h"
#include "core/math/formula/formula.h"

namespace ulpscope {

/// The value of one input in each lane.
struct InputValue {
    Row lanes;
    /// As a person typed them, which may say more than the type can hold. Empty for values that came from a run.
    std::vector<std::string> typed;
};

/// A formula at one input: what one work-item computes.
struct InputPoint {
    Formula formula;
    Width width{1};
    std::vector<InputValue> values; ///< For each of the formula's inputs.

    /// Reads a NAME=VALUE for every input. A VALUE serves every lane, or is one for each, joined by commas.
    /// Throws InputError.
    static InputPoint parse(Formula formula, Width width, const std::vector<std::string>& assignments);
    /// From rows of a run's inputs: one for each lane, or one for all.
    static InputPoint ofSamples(Formula formula, Width width, std::span<const Row> samples);

    /// With a column for each input of `lower(formula, width)`, and a row for each lane unless the formula crosses
    /// them.
    Table samples() const;
    /// What `parse` takes, as in "x=5.2".
    std::vector<std::string> assignments() const;
    /// As in "x = 5.2, n = 10".
    std::string text() const;
};

/// The values of a formula's result, lane by lane, from what a back end returns for a point's samples.
Row resultLanes(const Formula& formula, Width width, const Table& results);

/// As in "0.5" or "(0.5, -0)". A NaN's sign means nothing, and is left out.
std::string lanesText(std::span<const Scalar> lanes);

} // namespace ulpscope
