#pragma once

#include "core/basics/number/print_precision.h"
#include "core/measuring/judging/assessment.h"
#include "core/records/run/figures.h"

#include <functional>

namespace ulpscope {

/// How the samples of an assessment came about.
struct Provenance {
    Coverage coverage = Coverage::Sampled;
    std::uint64_t count = 0; ///< How many inputs were tried; the assessment may hold only the notable ones.
    /// The counts over all those inputs, if they differ from the assessment's own.
    std::optional<Counts> excluded;
    bool isGraded = false;
    /// The inputs of the work-item that measured a sample, lane by lane.
    std::function<std::vector<Row>(std::size_t sample)> lanesOf;
    const GivenRows* rows = nullptr;              ///< If the samples are a file's.
    std::optional<PrintPrecision> printPrecision; ///< If the results were rounded when they were printed.
};

Figures summarise(const Assessment& assessment, const Provenance& provenance, const std::stop_token& stop = {});

/// How to find a sample's work-item, when `inputs` went to the device in one piece.
std::function<std::vector<Row>(std::size_t)> lanesIn(const Table& inputs, const Formula& formula, Width width);

std::optional<double> largestScaledError(const Assessment& assessment, const std::stop_token& stop = {});

void countOutcome(Counts& counts, Outcome outcome, std::uint64_t samples = 1);

/// As in "x = 0.5, y = 2".
std::string inputsText(const std::vector<std::string>& names, std::span<const Scalar> inputs);

} // namespace ulpscope
