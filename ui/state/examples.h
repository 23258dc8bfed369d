#pragma once

#include <QString>

#include <array>
#include <vector>

namespace ulpscope::ui {

/// A run that ships with the program.
struct Example {
    const char* file;
    const char* question;
    const char* probe = ""; ///< The one that it opens on, if not its first answer or its main finding.
};

inline constexpr std::array examples{
    Example{"cpu-vs-gpu.ulprun", "Where do a GPU and a CPU differ?"},
    Example{"normalisation.ulprun", "Why does my GPU normalise differently?"},
    Example{"truncation.ulprun", "Why is the first decimal of 5.2 a 1?"},
    Example{"gelu-legacy-options.ulprun", "Which fast-math flag breaks GELU?"},
    Example{"kernel-norm.ulprun", "Which line of my kernel differs on the GPU?"},
    Example{"kernel-reduction.ulprun", "Why does a parallel sum differ?"},
    Example{"kernel-filter.ulprun", "Where do two devices filter an image differently?"},
    Example{"photo-pipeline.ulprun", "Which kernel of a whole program differs?"},
    Example{"cuda-vs-opencl.ulprun", "Why did the numbers change when I ported from CUDA?"},
    Example{"conversions-and-images.ulprun", "What does convert_char do out of range?", "convert_char"},
    Example{"conversions-and-images.ulprun", "Do doubles survive a texture?", "double-as-type"},
    Example{"every-float.ulprun", "Does a GPU keep to the specification on every float?"},
};

/// Those that are installed, each with its path.
std::vector<std::pair<Example, QString>> installedExamples();

} // namespace ulpscope::ui
