#pragma once

#include <QString>

#include <array>
#include <vector>

namespace ulpscope::ui {

/// A run that ships with the program.
struct Example {
    const char* file;
    const char* question;
    const char* contents;
    /// It opens on its formula under CUDA and OpenCL, rather than on its first answer or its main finding.
    bool comparesApis = false;
};

inline constexpr std::array examples{
    Example{"cpu-vs-gpu.ulprun", "Where do a CPU and a GPU differ?",
            "Eight functions under nine sets of build options, on an NVIDIA H100 and a CPU."},
    Example{"normalisation.ulprun", "My GPU normalises differently. Is that rounding?",
            "One line from a kernel, explained step by step, and repeated to see it drift."},
    Example{"truncation.ulprun", "Why is the first decimal of 5.2 a 1?",
            "A wrong answer that every device gives, and the ways to round it instead."},
    Example{"gelu-legacy-options.ulprun", "Which build option breaks GELU?",
            "The search for the culprit on Intel's CPU runtime, and the line to build with."},
    Example{"conversions-and-images.ulprun", "Why does convert_char differ, and do doubles survive an image?",
            "Conversions out of range, packed doubles and linear filters, on a GPU and a CPU."},
    Example{"cuda-vs-opencl.ulprun", "I ported this from CUDA. Why did the numbers change?",
            "The same formulas on the same GPU through both, and the option that makes them match.", true},
    Example{"every-float.ulprun", "What is the worst error over every float?",
            "Built-ins tried on all four billion floats, against the specification's limits."},
};

/// Those that are installed, each with its path.
std::vector<std::pair<Example, QString>> installedExamples();

} // namespace ulpscope::ui
