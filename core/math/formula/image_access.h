#pragma once

#include "core/basics/number/scalar_type.h"

#include <string>
#include <vector>

namespace ulpscope {

/// OpenCL's names without their CL_, as in RGBA and UNORM_INT8.
struct ImageFormat {
    std::string order;
    std::string channelType;

    auto operator<=>(const ImageFormat&) const = default;
};

/// A row of resources/catalogue/images.tsv: a formula that an image carries out, in place of arithmetic.
struct ImageAccess {
    /// What the specification demands of it.
    enum class Rule : std::uint8_t {
        SameBits,
        FloatWords, ///< Each 32-bit word is kept, but a NaN may become another and a subnormal zero.
        ExactValue,
        HalfWrite,
        NormalisedRead,
        NormalisedWrite,
        Filter,
    };
    /// Where the image is, among the kernel's two arguments.
    enum class Role : std::uint8_t { None, Input, Output, TwoTexels };

    std::string name;
    std::string group;
    ScalarType type = ScalarType::Float;
    std::string formula;
    std::string range; ///< Empty for all values.
    Role role = Role::Input;
    ImageFormat format;
    Rule rule = Rule::SameBits;
    bool isTimed = false; ///< It is one of those whose speeds are compared.
    /// Files of kernels/, with an empty name where an API has no such access.
    std::string openClFile;
    std::string cudaFile;
};

constexpr auto enumNames(ImageAccess::Rule)
{
    return std::array{"same-bits",       "float-words",      "exact-value", "half-write",
                      "normalised-read", "normalised-write", "filter"};
}

constexpr auto enumNames(ImageAccess::Role)
{
    return std::array{"none", "input", "output", "two-texels"};
}

const std::vector<ImageAccess>& imageAccesses();
const ImageAccess* findImageAccess(std::string_view name);

} // namespace ulpscope
