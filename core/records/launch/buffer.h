#pragma once

#include "core/basics/base/content_hash.h"

#include <functional>
#include <memory>
#include <vector>

namespace ulpscope {

using Bytes = std::vector<std::byte>;

/// The contents of a device's buffer or image at one moment. Copies share them, and they never change.
class Buffer {
public:
    Buffer() : Buffer(Bytes()) {}
    explicit Buffer(Bytes bytes);
    /// Contents that stay in a file until they are needed. `load` may be called from any thread, and more than once.
    Buffer(ContentHash hash, std::uint64_t size, std::function<Bytes()> load);

    const ContentHash& hash() const { return m_hash; }
    std::uint64_t size() const { return m_size; }
    /// Throws InputError if a file's contents do not match the hash.
    std::shared_ptr<const Bytes> bytes() const;

    bool operator==(const Buffer& other) const { return m_hash == other.m_hash; }

private:
    ContentHash m_hash;
    std::uint64_t m_size;
    std::shared_ptr<const Bytes> m_bytes;
    std::shared_ptr<const std::function<Bytes()>> m_load;
};

} // namespace ulpscope
