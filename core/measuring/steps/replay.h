#pragma once

#include "core/measuring/steps/trial.h"

namespace ulpscope {

/// A step that, run alone on a device, does not give what IEEE arithmetic does for the same operands.
struct DeviatingStep {
    const FormulaStep* step = nullptr;
    InputPoint alone;
    Table results;
    NodeValue ieee;
};

/// A model of a device, made of its own results for each step and the fusing that a compiler may do.
struct Replay {
    std::vector<Fusion> fusions;
    std::vector<DeviatingStep> oddSteps; ///< The one that matters most comes first.
    std::optional<Row> result;
};

/// Tries ways to fuse the formula's sums until one of them, with the other departures, gives `wanted`.
std::optional<std::vector<Fusion>> findFusions(const Stepper& stepper, ArithmeticModel departures, const Row& wanted);

/// The replay that gives `wanted`, or failing that the one without fusing. Nothing if the device cannot be asked.
std::optional<Replay> replaySteps(const Stepper& stepper, Trials& trials, const OptionSet& options, const Row& wanted);

/// The largest difference between the lanes of two results; infinite if one is a number and the other is not.
Wide distanceBetween(std::span<const Scalar> first, std::span<const Scalar> second);

} // namespace ulpscope
