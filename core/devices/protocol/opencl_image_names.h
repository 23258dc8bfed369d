#pragma once

#include <cstdint>
#include <string>

/// OpenCL's image constants and their names without the CL_. An unknown constant is named by its number.
namespace ulpscope {

std::string channelOrderName(std::uint32_t order);
std::string channelTypeName(std::uint32_t type);
/// These throw std::out_of_range.
std::uint32_t channelOrderNamed(const std::string& name);
std::uint32_t imageKindNamed(const std::string& name);
std::uint32_t channelTypeNamed(const std::string& name);

} // namespace ulpscope
