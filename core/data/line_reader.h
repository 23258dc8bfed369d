#pragma once

#include "core/base/strong.h"

#include <unicode/ucnv.h>

#include <cstdint>
#include <istream>
#include <optional>
#include <string>
#include <string_view>

namespace ulpscope {

/// Counts from 1.
using LineNumber = Strong<std::uint32_t, struct LineNumberTag>;

inline constexpr std::size_t maxLineBytes = std::size_t{1} << 20;

/// Streams a file from its start as lines of UTF-8. Several readers may take turns on one stream.
class LineReader {
public:
    explicit LineReader(std::istream& file);

    /// Ends in \n, however the file ends its lines. Valid until the next call.
    std::optional<std::string_view> next();
    /// Of the line last given.
    LineNumber number() const { return m_number; }

private:
    std::string readBytes();
    void appendText(const std::string& bytes);
    void unifyLineEnds(std::size_t start);

    std::istream& m_file;
    std::streamoff m_offset = 0;
    bool m_isAtEnd = false;
    icu::LocalUConverterPointer m_decoder;
    icu::LocalUConverterPointer m_encoder;
    bool m_followsReturn = false;
    std::string m_text;
    std::size_t m_position = 0;
    LineNumber m_number;
};

} // namespace ulpscope
