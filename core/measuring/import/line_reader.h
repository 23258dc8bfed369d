#pragma once

#include "core/basics/base/strong.h"

#include <QFile>
#include <QStringEncoder>
#include <QTextStream>

#include <filesystem>
#include <optional>

namespace ulpscope {

inline constexpr std::size_t maxLineBytes = std::size_t{1} << 20;

/// Counts from 1.
using LineNumber = Strong<std::uint32_t, struct LineNumberTag>;

/// Streams a text file as lines of UTF-8.
class LineReader {
public:
    explicit LineReader(const std::filesystem::path& path);

    /// Ends in \n, however the file ends its lines. Valid until the next call.
    std::optional<std::string_view> next();
    /// Of the line last given.
    LineNumber number() const { return m_number; }

private:
    bool readMore();

    QFile m_file;
    QTextStream m_stream;
    QStringEncoder m_toUtf8{QStringEncoder::Utf8};
    std::string m_text;
    std::size_t m_position = 0;
    LineNumber m_number;
};

} // namespace ulpscope
