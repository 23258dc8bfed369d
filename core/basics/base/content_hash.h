#pragma once

#include "core/basics/base/strong.h"

#include <cstdint>
#include <span>
#include <string>
#include <string_view>

namespace ulpscope {

/// Equal for equal contents.
using ContentHash = Strong<std::string, struct ContentHashTag>;

ContentHash hashOfBytes(std::span<const std::byte> bytes, std::uint64_t seed = 0);
ContentHash hashOfText(std::string_view text);

} // namespace ulpscope
