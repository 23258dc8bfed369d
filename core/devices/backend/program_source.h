#pragma once

#include "core/math/formula/formula.h"
#include "core/math/spec/option_set.h"
#include "core/records/run/device.h"

/// What a device is given for a formula and an option set, whichever API it has.
namespace ulpscope {

/// The name of the kernel at that place in a program.
std::string kernelName(std::size_t index);
std::string kernelSource(const Device& device, std::string_view name, const Formula& formula, Width width);
/// What comes before the kernels of a program.
std::string programPreamble(const Device& device, const OptionSet& options);

/// The set that the device is really built with: on CUDA, the nearest. Nothing if its API has none.
std::optional<OptionSet> optionsOn(const Device& device, const OptionSet& asked);
/// Why it has none, or nothing if it has.
std::optional<std::string> whyOptionsUnsupported(const Device& device, const OptionSet& asked);

/// The nearest OpenCL form, if the formula is spelled for CUDA and the device is OpenCL's; otherwise empty.
std::string runsAs(const Formula& formula, const Device& device);
/// Sentences on whichever of the two had to be translated; or empty.
std::string translationRemark(const Formula& formula, const Device& device, const OptionSet& asked);

} // namespace ulpscope
