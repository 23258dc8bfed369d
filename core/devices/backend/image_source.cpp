#include "core/devices/backend/image_source.h"

#include "core/basics/base/resources.h"
#include "core/basics/base/text.h"

namespace ulpscope {

std::string imageKernel(std::string_view name, const ImageAccess& access, Api api)
{
    const std::string file = api == Api::Cuda ? access.cudaFile : api == Api::OpenCl ? access.openClFile : "";
    return file.empty() ? ""
                        : fillTemplate(resourceText("kernels/images/" + file),
                                       {{"NAME", name}, {"WIDTH", std::to_string(imageWidth)}});
}

} // namespace ulpscope
