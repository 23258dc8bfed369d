#include "core/measuring/steps/build_settings.h"

#include "core/devices/backend/program_source.h"

namespace ulpscope {

BuildSettings BuildSettings::of(const Device& device, const OptionSet& options)
{
    const OptionSet used = optionsOn(device, options).value_or(options);
    return {used.compilerArguments(), used.enables(OptionSet::contractionOff) ? "#pragma OPENCL FP_CONTRACT OFF" : ""};
}

std::string BuildSettings::inWords() const
{
    if (pragma.empty()) {
        return flags.empty() ? "no options" : flags;
    }
    return (flags.empty() ? "" : flags + " and ") + pragma + " in the source";
}

} // namespace ulpscope
