#include "core/results/report/build_lines.h"

#include "core/basics/base/text.h"
#include "core/measuring/steps/build_settings.h"

#include <fmt/core.h>

namespace ulpscope {

std::vector<BuildLine> buildLines(const Advice& advice, const DeviceAdvice& result)
{
    const Device& device = advice[result.device];
    if (!result.recommended || !device.takesKernels()) {
        return {};
    }
    const BuildSettings settings = BuildSettings::of(device, result.recommended->options);
    std::vector<BuildLine> lines;
    if (!settings.flags.empty()) {
        lines.push_back({"Build with:", settings.flags});
    }
    if (!settings.pragma.empty()) {
        lines.push_back({"Put in the source:", settings.pragma});
    }
    if (lines.empty()) {
        lines.push_back({"Build with no options."});
    }
    if (const std::string setting = anselSetting(advice, result); !setting.empty()) {
        lines.push_back(
            {"For Ansel, edit the existing line in anselrc, keeping its number in place of the *:", setting});
        lines.push_back({"Then delete Ansel's cached kernels:", "~/.cache/ansel/cached_kernels_for_*"});
    }
    if (result.fastest) {
        lines.push_back({fmt::format("In this run, building with {} kept the tolerance too, and was the fastest.",
                                     BuildSettings::of(device, result.fastest->options).inWords())});
    }
    return lines;
}

std::string anselSetting(const Advice& advice, const DeviceAdvice& result)
{
    const Device& device = advice[result.device];
    if (advice.suite != "quick" || advice.matched || !result.recommended || device.api != Api::OpenCl ||
        device.kind != DeviceKind::Gpu) {
        return "";
    }
    const BuildSettings settings = BuildSettings::of(device, result.recommended->options);
    std::string name = lowerCase(device.name);
    std::erase_if(name, [](char letter) { return (letter < 'a' || letter > 'z') && (letter < '0' || letter > '9'); });
    return settings.pragma.empty() ? fmt::format("cldevice_v4/*/{}/building={}", name, settings.flags) : "";
}

} // namespace ulpscope
