#pragma once

#include "core/diagnosis/blame/source_patch.h"

namespace ulpscope {

/// The changes that a person would make to an operation. Each returns the name of what it brings in, or an empty string
/// if it does not apply there.

/// `exp` for `native_exp`, and `/` for `native_divide`.
std::string usePreciseFunction(SourcePatch& patch, const Operation& call);
/// For a sum of a product.
std::string useFma(SourcePatch& patch, const Operation& sum);
/// `__fmul_rn` for a product in CUDA, which no compiler fuses. OpenCL has a pragma instead.
std::string useUnfusedProduct(SourcePatch& patch, const Operation& product);
/// Passes the operands and the result through volatile variables, which fast math may not see through.
std::string keepRounded(SourcePatch& patch, const Operation& operation);
std::string useSaturation(SourcePatch& patch, const Operation& conversion);
/// Computes a function or a division of floats in double, so that every device gives the correctly rounded result.
std::string computeInDouble(SourcePatch& patch, const Operation& operation);

/// Declares in double the float variables that the statements on some lines assign or depend on, and computes their
/// values in double. Returns their names.
std::vector<std::string> widenVariables(SourcePatch& patch, const std::vector<SourceLine>& lines);

} // namespace ulpscope
