#pragma once

#include "core/formula/formula.h"

namespace ulpscope {

inline constexpr std::size_t maxFormulaBytes = std::size_t{64} * 1024;
inline constexpr int maxFormulaDepth = 200;
inline constexpr std::size_t maxFormulaInputs = 16;

/// Parses an OpenCL C expression after any number of statements. Free names become inputs of `type`.
/// Throws FormulaError.
Formula parseFormula(std::string_view text, ScalarType type);
/// The same for a formula that has been measured already. It takes `v[i]` as one input even if i changes on the way.
Formula parseStoredFormula(std::string_view text, ScalarType type);

/// Parses a formula of the catalogue, in which arithmetic is real and the inputs are `inputs`, in that order.
/// `below_one` is the largest value of `type` below 1.
Formula parseDefinition(std::string_view text, const std::vector<std::string>& inputs, ScalarType type);

} // namespace ulpscope
