#pragma once

#include <cstddef>

namespace ulpscope {

/// One of SLEEF's functions over a block of doubles, whose storage must reach to a multiple of eight.
struct VectorFunction {
    const char* operation;
    void (*apply)(const double* const* arguments, double* results, std::size_t count);
};

/// Each list ends with a null operation, and may be called only on a processor with those instructions.
const VectorFunction* sleefAvx2();
const VectorFunction* sleefAvx512();

} // namespace ulpscope
