#pragma once

#include "core/records/run/advice.h"

/// What a piece of advice says to build with, for the terminal, the window and reports.
namespace ulpscope {

struct BuildLine {
    std::string label;
    std::string text; ///< To be copied as it is. Empty if the label is a whole sentence.
};

std::vector<BuildLine> buildLines(const Advice& advice, const DeviceAdvice& result);

/// The line of the Ansel photo editor's configuration, with * for the number that only Ansel knows. Empty unless the
/// advice is for the quick suite on an OpenCL GPU, and needs no change to the source.
std::string anselSetting(const Advice& advice, const DeviceAdvice& result);

} // namespace ulpscope
