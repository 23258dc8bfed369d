#pragma once

#include <array>

namespace ulpscope::ui {

/// A run that ships with the program.
struct Example {
    const char* file;
    const char* question;
    /// It opens on its formula under CUDA and OpenCL, rather than on its first answer or its main finding.
    bool comparesApis = false;
};

inline constexpr std::array examples{
    Example{"cpu-vs-gpu.ulprun", "Where do a CPU and a GPU differ?"},
    Example{"normalisation.ulprun", "My GPU normalises differently. Is that rounding?"},
    Example{"truncation.ulprun", "Why is the first decimal of 5.2 a 1?"},
    Example{"gelu-legacy-options.ulprun", "Which build option breaks GELU?"},
    Example{"conversions-and-images.ulprun", "Why does convert_char differ, and do doubles survive an image?"},
    Example{"cuda-vs-opencl.ulprun", "I ported this from CUDA. Why did the numbers change?", true},
    Example{"every-float.ulprun", "What is the worst error over every float?"},
};

} // namespace ulpscope::ui
