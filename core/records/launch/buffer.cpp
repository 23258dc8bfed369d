#include "core/records/launch/buffer.h"

#include "core/basics/base/error.h"

namespace ulpscope {

Buffer::Buffer(Bytes bytes)
    : m_hash(hashOfBytes(bytes)), m_size(bytes.size()), m_bytes(std::make_shared<const Bytes>(std::move(bytes)))
{
}

Buffer::Buffer(ContentHash hash, std::uint64_t size, std::function<Bytes()> load)
    : m_hash(std::move(hash)), m_size(size), m_load(std::make_shared<const std::function<Bytes()>>(std::move(load)))
{
}

std::shared_ptr<const Bytes> Buffer::bytes() const
{
    if (m_bytes) {
        return m_bytes;
    }
    auto loaded = std::make_shared<const Bytes>((*m_load)());
    if (loaded->size() != m_size || hashOfBytes(*loaded) != m_hash) {
        throw InputError("The run is damaged: a stored buffer does not match its checksum.");
    }
    return loaded;
}

} // namespace ulpscope
