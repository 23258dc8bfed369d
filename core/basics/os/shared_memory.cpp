#include "core/basics/os/shared_memory.h"

#include <cerrno>
#include <system_error>

#include <sys/mman.h>
#include <unistd.h>

namespace ulpscope::platform {

SharedMemory::~SharedMemory()
{
    if (m_data) {
        munmap(m_data, m_size);
    }
}

std::byte* SharedMemory::reserve(std::size_t size)
{
    if (size <= m_size) {
        return m_data;
    }
    void* view = MAP_FAILED;
    if (ftruncate(m_file, static_cast<off_t>(size)) == 0) {
        view = m_data ? mremap(m_data, m_size, size, MREMAP_MAYMOVE)
                      : mmap(nullptr, size, PROT_READ | PROT_WRITE, MAP_SHARED, m_file, 0);
    }
    if (view == MAP_FAILED) {
        throw std::system_error(errno, std::generic_category(), "Cannot get shared memory");
    }
    m_size = size;
    return m_data = static_cast<std::byte*>(view);
}

} // namespace ulpscope::platform
