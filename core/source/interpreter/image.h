#pragma once

#include "core/source/interpreter/memory.h"

namespace ulpscope::interpreter {

using Texel = std::array<Value, 4>;

/// An image argument, read and written by the rules of the OpenCL specification.
class Image {
public:
    /// Throws InputError if its buffer is too small.
    Image(const Argument& argument, std::uint64_t address, Memory& memory, DefectLog& log, bool isWide);

    Texel read(SamplerBits sampler, std::span<const Value* const> coordinates, ScalarType coordinateType,
               ScalarType type, LineIndex line) const;
    void write(std::span<const Value* const> coordinates, std::span<const Value* const> channels, ScalarType type,
               LineIndex line) const;
    std::uint64_t property(ImageProperty which) const;

private:
    using Position = std::array<std::int64_t, 3>;

    bool contains(const Position& position) const;
    Label noteOutOfBounds(const Position& position, LineIndex line, bool isWrite) const;
    std::uint64_t addressAt(const Position& position) const;
    Texel texelAt(const Position& position, ScalarType type, LineIndex line) const;
    Value decoded(const Value& stored, std::size_t channel, ScalarType type) const;
    Value encoded(const Value& value, std::size_t channel, ScalarType type) const;
    Value valueOf(ScalarType type, Wide number, Label label) const;
    /// The stored number that stands for 1.
    Wide scaleOf(std::size_t channel) const;
    bool isGammaEncoded(std::size_t channel) const { return m_layout.order[0] == 's' && m_channels[channel] != 3; }

    const ImageLayout& m_layout;
    std::uint64_t m_address;
    Memory& m_memory;
    DefectLog& m_log;
    bool m_isWide;
    std::size_t m_dimensions;
    bool m_isArray;
    ScalarType m_storedType;
    std::uint64_t m_pixelSize;
    bool m_isNormalised;
    bool m_isGrey;
    bool m_hasClearBorder;
    std::vector<std::size_t> m_channels; ///< For each that is stored, its place in RGBA.
    std::vector<unsigned> m_packedBits;  ///< Of red, green and blue, if they share a word.
};

} // namespace ulpscope::interpreter
