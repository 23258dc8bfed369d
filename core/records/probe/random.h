#pragma once

#include <cstdint>
#include <random>

namespace ulpscope {

/// Seeded draws that are the same on every machine. The standard fixes the engine's output, but not that of its
/// distributions or of std::shuffle.
class Random {
public:
    explicit Random(std::uint64_t seed) : m_engine(seed) {}

    std::uint64_t bits() { return m_engine(); }
    /// From 0 to `most`, both included.
    std::uint64_t upTo(std::uint64_t most) { return scaled(bits(), most); }
    std::int64_t between(std::int64_t least, std::int64_t most)
    {
        return least + static_cast<std::int64_t>(upTo(most - least));
    }
    bool oneIn(std::uint64_t chances) { return upTo(chances - 1) == 0; }

    template <typename Items>
    const auto& among(const Items& items)
    {
        return items[upTo(items.size() - 1)];
    }

    /// Maps a fraction of 2^64 onto 0 to `most`.
    static std::uint64_t scaled(std::uint64_t fraction, std::uint64_t most)
    {
        return static_cast<std::uint64_t>((static_cast<__uint128_t>(most) + 1) * fraction >> 64);
    }

private:
    std::mt19937_64 m_engine;
};

} // namespace ulpscope
