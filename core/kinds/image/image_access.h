#pragma once

#include "core/math/formula/formula.h"
#include "core/records/run/device.h"

#include <string>
#include <vector>

namespace ulpscope {

/// In texels. The kernels have it as a constant, since a division by a variable would outweigh the read.
inline constexpr std::size_t imageWidth = 1024;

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
    /// Files of kernels/images, with an empty name where an API has no such access.
    std::string openClFile;
    std::string cudaFile;

    bool keepsBits() const { return rule <= Rule::FloatWords; }
    /// The kernel that is measured, which is also fit to copy. Empty if the API has none.
    std::string kernel(std::string_view kernelName, Api api) const;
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
/// Null unless the formula is an image probe's.
const ImageAccess* imageAccessOf(const Formula& formula);

} // namespace ulpscope
