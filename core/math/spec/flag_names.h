#pragma once

// The rows of resources/catalogue/build-flags.tsv that code refers to. A misspelt string would never be enabled, and a
// device would be held to a rule that its options waive.

namespace ulpscope::opencl_flags {
inline constexpr const char* madEnable = "-cl-mad-enable";
inline constexpr const char* noSignedZeros = "-cl-no-signed-zeros";
inline constexpr const char* denormsAreZero = "-cl-denorms-are-zero";
inline constexpr const char* finiteMath = "-cl-finite-math-only";
inline constexpr const char* unsafeMath = "-cl-unsafe-math-optimizations";
inline constexpr const char* fastRelaxedMath = "-cl-fast-relaxed-math";
inline constexpr const char* correctDivideSqrt = "-cl-fp32-correctly-rounded-divide-sqrt";
inline constexpr const char* floatConstants = "-cl-single-precision-constant";
} // namespace ulpscope::opencl_flags

namespace ulpscope::cuda_flags {
inline constexpr const char* fastMath = "--use_fast_math";
inline constexpr const char* fused = "--fmad=true";
inline constexpr const char* unfused = "--fmad=false";
inline constexpr const char* flushToZero = "--ftz=true";
inline constexpr const char* roughDivide = "--prec-div=false";
inline constexpr const char* roughSqrt = "--prec-sqrt=false";
} // namespace ulpscope::cuda_flags
