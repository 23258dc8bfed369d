#include "core/basics/base/content_hash.h"

#include <fmt/core.h>
#include <xxhash.h>

namespace ulpscope {

ContentHash hashOfBytes(std::span<const std::byte> bytes, std::uint64_t seed)
{
    const XXH128_hash_t hash = XXH3_128bits_withSeed(bytes.data(), bytes.size(), seed);
    return ContentHash(fmt::format("{:016x}{:016x}", hash.high64, hash.low64));
}

ContentHash hashOfText(std::string_view text)
{
    return hashOfBytes(std::as_bytes(std::span(text)));
}

} // namespace ulpscope
