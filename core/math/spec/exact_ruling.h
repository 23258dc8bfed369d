#pragma once

#include "core/math/spec/formula_rules.h"

namespace ulpscope {

/// The ruling on a result whose exact value is known. Only this finds a built-in's violations.
Ruling exactRuling(const FormulaRules& rules, SampleInputs inputs, Scalar result, std::size_t output,
                   const Exact& exact);
/// The result must be one that violates.
BrokenRule brokenRule(const FormulaRules& rules, SampleInputs inputs, Scalar result, std::size_t output,
                      const Exact& exact);
/// A kernel must store something, whatever its accuracy, unless the options or C leave the case undefined.
Conformance conformanceOfNoResult(const FormulaRules& rules, SampleInputs inputs, const Exact& exact);

} // namespace ulpscope
