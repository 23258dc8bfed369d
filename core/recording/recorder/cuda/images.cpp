#include "core/recording/recorder/cuda/images.h"

#include <algorithm>
#include <cstring>
#include <string_view>

#include <elf.h>

namespace ulpscope::recorder {

std::span<const std::byte> extentOfImage(const void* image)
{
    const auto* text = static_cast<const char*>(image);
    if (std::strncmp(text, "//", 2) == 0) {
        return std::as_bytes(std::span<const char>(std::string_view(text)));
    }
    if (std::strncmp(text, ELFMAG, SELFMAG) != 0) {
        return {};
    }
    // The tables of sections and segments come last. They are left out, since CuPy drops the last byte.
    Elf64_Ehdr header{};
    std::memcpy(&header, image, sizeof header);
    return {static_cast<const std::byte*>(image), std::max(header.e_shoff, header.e_phoff)};
}

} // namespace ulpscope::recorder
