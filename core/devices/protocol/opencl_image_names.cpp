#include "core/devices/protocol/opencl_image_names.h"

#include <algorithm>
#include <array>
#include <span>
#include <sstream>

namespace ulpscope {
namespace {

// Each family is numbered without gaps.
constexpr std::uint32_t firstOrder = 0x10b0;
constexpr std::array orders{"R",         "A",         "RG",    "RA",  "RGB",  "RGBA",  "BGRA",          "ARGB",
                            "INTENSITY", "LUMINANCE", "Rx",    "RGx", "RGBx", "DEPTH", "DEPTH_STENCIL", "sRGB",
                            "sRGBx",     "sRGBA",     "sBGRA", "ABGR"};
constexpr std::uint32_t firstType = 0x10d0;
constexpr std::array types{"SNORM_INT8",      "SNORM_INT16",       "UNORM_INT8",     "UNORM_INT16",  "UNORM_SHORT_565",
                           "UNORM_SHORT_555", "UNORM_INT_101010",  "SIGNED_INT8",    "SIGNED_INT16", "SIGNED_INT32",
                           "UNSIGNED_INT8",   "UNSIGNED_INT16",    "UNSIGNED_INT32", "HALF_FLOAT",   "FLOAT",
                           "UNORM_INT24",     "UNORM_INT_101010_2"};

constexpr std::uint32_t firstKind = 0x10f1;
constexpr std::array kinds{"image2d", "image3d", "image2d_array", "image1d", "image1d_array", "image1d_buffer"};

std::uint32_t constantIn(std::span<const char* const> names, std::uint32_t first, const std::string& name)
{
    const auto found = std::ranges::find(names, name);
    if (found == names.end()) {
        throw std::out_of_range("OpenCL has no image constant " + name + ".");
    }
    return first + static_cast<std::uint32_t>(found - names.begin());
}

std::string nameIn(std::span<const char* const> names, std::uint32_t first, std::uint32_t constant)
{
    return constant - first < names.size() ? names[constant - first]
                                           : (std::ostringstream() << "0x" << std::hex << constant).str();
}

} // namespace

std::string channelOrderName(std::uint32_t order)
{
    return nameIn(orders, firstOrder, order);
}

std::string channelTypeName(std::uint32_t type)
{
    return nameIn(types, firstType, type);
}

std::uint32_t channelOrderNamed(const std::string& name)
{
    return constantIn(orders, firstOrder, name);
}

std::uint32_t imageKindNamed(const std::string& name)
{
    return constantIn(kinds, firstKind, name);
}

std::uint32_t channelTypeNamed(const std::string& name)
{
    return constantIn(types, firstType, name);
}

} // namespace ulpscope
