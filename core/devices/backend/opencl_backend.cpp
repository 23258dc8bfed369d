#include "core/devices/backend/opencl_backend.h"

#include "core/basics/base/resources.h"
#include "core/math/spec/rules.h"

#include <fmt/core.h>

namespace ulpscope {

std::optional<std::string> OpenClBackend::whyUnsupported(const Formula& formula, Width width) const
{
    if (formula.image && formula.image->openClFile.empty()) {
        return "This probe is CUDA's.";
    }
    for (const ScalarType type : floatingTypes) {
        if (formula.needs(type, width) && !device().has(type)) {
            return fmt::format("The device has no {} (cl_khr_fp{}).", nameOf(type), bitSize(type));
        }
    }
    if (formula.image && width.value > 1) {
        return "An image probe has no vector width.";
    }
    return missingFromOpenCl(formula, width);
}

std::optional<IlogbMacros> OpenClBackend::readIlogbMacros()
{
    protocol::Launch launch = programs()->helperLaunch(
        DevicePrograms::Purpose::Helper, std::string(resourceText("kernels/ilogb_macros.cl")), "ilogb_macros");
    launch.workItems = launch.groupSize = 1;
    launch.arguments = {{protocol::Argument::Kind::SharedOutput, 0, sizeof(IlogbMacros)}};
    const std::byte* memory = programs()->worker().memory().reserve(sizeof(IlogbMacros));
    programs()->run({launch});
    IlogbMacros macros;
    std::memcpy(&macros, memory, sizeof macros);
    return macros;
}

std::optional<std::vector<SupportedImageFormat>> OpenClBackend::readImageFormats()
{
    const protocol::Reply reply = programs()->worker().ask(protocol::ListImageFormats{device().index});
    std::vector<SupportedImageFormat> formats;
    formats.reserve(reply.imageFormats.size());
    for (const protocol::ImageFormatRecord& record : reply.imageFormats) {
        formats.push_back({{record.order, record.channelType}, record.isReadable, record.isWritable});
    }
    return formats;
}

} // namespace ulpscope
