#pragma once

#include "core/records/run/explanation.h"

namespace ulpscope {

struct Repro {
    std::string source;
    std::string extension;    ///< ".c" or ".cu".
    std::string buildCommand; ///< For a file named repro.
};

/// A program that stands alone, runs the explained input, and prints expected and actual bits. It runs on the answer's
/// device; with `onEveryDevice`, an OpenCL one tries all that it finds. Throws InputError for a device that takes no
/// kernels.
Repro reproOf(const Explanation& explanation, const DeviceAnswer& answer, bool onEveryDevice = false);

} // namespace ulpscope
