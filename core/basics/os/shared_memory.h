#pragma once

#include <cstddef>

namespace ulpscope::platform {

/// A view of a memory file that both processes have open. It does not own the descriptor.
class SharedMemory {
public:
    explicit SharedMemory(int file) : m_file(file) {}
    SharedMemory(const SharedMemory&) = delete;
    SharedMemory& operator=(const SharedMemory&) = delete;
    ~SharedMemory();

    /// Grows the file and the view if need be, which moves it. Throws std::system_error.
    std::byte* reserve(std::size_t size);
    std::byte* data() const { return m_data; }
    std::size_t size() const { return m_size; }

private:
    int m_file;
    std::byte* m_data = nullptr;
    std::size_t m_size = 0;
};

} // namespace ulpscope::platform
