#pragma once

#include <cstdint>
#include <string>

namespace ulpscope {

/// What programmers usually mean by an integer of some name.
enum class IntegerRole : std::uint8_t { Unknown, Columns, Rows, Slices, Count, Size, GroupSize, Offset, Few };

IntegerRole integerRoleOf(const std::string& name);
/// A value that suits a floating parameter of that name. Different places get different ones, so that a difference of
/// two is not zero.
double usualValueOf(const std::string& name, std::size_t place);
bool isNameOfOutput(const std::string& name);

} // namespace ulpscope
