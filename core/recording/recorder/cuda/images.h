#pragma once

#include <cstddef>
#include <span>

namespace ulpscope::recorder {

/// The bytes of a cubin or of PTX text, which the driver is given without their size. Empty for any other kind.
std::span<const std::byte> extentOfImage(const void* image);

} // namespace ulpscope::recorder
