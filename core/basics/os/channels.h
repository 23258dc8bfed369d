#pragma once

#include <chrono>
#include <span>
#include <string>
#include <string_view>
#include <utility>

/// What two processes talk through: sockets, and files that live in memory.
namespace ulpscope::platform {

/// Owns an open file or socket. Only a child that is handed it inherits it.
class Descriptor {
public:
    explicit Descriptor(int number = -1) : m_number(number) {}
    Descriptor(Descriptor&& other) noexcept : m_number(std::exchange(other.m_number, -1)) {}
    Descriptor& operator=(Descriptor&& other) noexcept;
    ~Descriptor();

    int number() const { return m_number; }

private:
    int m_number;
};

/// These throw std::system_error. `name` only labels the file in listings.
Descriptor memoryFile(const char* name);
std::pair<Descriptor, Descriptor> socketPair();

/// The end of a file.
std::string lastBytes(int file, std::size_t most);

/// Whether a receive would return at once.
bool waitToReceive(int socket, std::chrono::milliseconds longest);
/// False, with no signal raised, if the other end has gone.
bool sendAll(int socket, std::string_view bytes);
/// Waits for at least one byte and returns how many came: none if the other end has gone.
std::size_t receiveSome(int socket, std::span<char> buffer);

} // namespace ulpscope::platform
