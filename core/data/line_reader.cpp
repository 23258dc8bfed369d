#include "core/data/line_reader.h"

#include "core/base/error.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <limits>

namespace ulpscope {
namespace {

constexpr std::size_t bytesPerRead = std::size_t{64} * 1024;
constexpr std::string_view byteOrderMark = "\uFEFF";

[[noreturn]] void refuseAsBinary()
{
    throw InputError("it is neither text nor a .npy array. Save the data as CSV or TSV in UTF-8, or with numpy.save.");
}

/// A stray control character in a note is harmless, but one byte in nine of binary data is one.
bool looksBinary(std::string_view text)
{
    const auto controls = std::ranges::count_if(text, [](unsigned char letter) { return letter < '\t'; });
    return controls > 1 && controls * 100 > std::ssize(text);
}

} // namespace

LineReader::LineReader(std::istream& file) : m_file(file)
{
    const std::string bytes = readBytes();
    UErrorCode status = U_ZERO_ERROR;
    // Without a byte-order mark ICU takes UTF-8, and replaces what is not. Numbers and delimiters are ASCII anyway.
    m_decoder.adoptInstead(ucnv_open(
        ucnv_detectUnicodeSignature(bytes.data(), static_cast<std::int32_t>(bytes.size()), nullptr, &status), &status));
    m_encoder.adoptInstead(ucnv_open("UTF-8", &status));
    if (U_FAILURE(status)) {
        refuseAsBinary();
    }
    appendText(bytes);
    if (looksBinary(m_text)) {
        refuseAsBinary();
    }
    m_position = m_text.starts_with(byteOrderMark) ? byteOrderMark.size() : 0;
}

std::optional<std::string_view> LineReader::next()
{
    std::size_t end = m_text.find('\n', m_position);
    while (end == std::string::npos) {
        m_text.erase(0, std::exchange(m_position, 0));
        const std::size_t searched = m_text.size();
        if (searched > maxLineBytes) {
            throw InputError(fmt::format("line {} is longer than the limit of 1 MB. Put each sample on its own line.",
                                         m_number.value + 1));
        }
        if (!m_isAtEnd) {
            appendText(readBytes());
        } else if (m_text.empty()) {
            return std::nullopt;
        } else {
            m_text += '\n';
        }
        end = m_text.find('\n', searched);
    }
    if (++m_number.value == std::numeric_limits<std::uint32_t>::max()) {
        throw InputError("it has too many lines to count. Remove the empty ones.");
    }
    const std::size_t begin = std::exchange(m_position, end + 1);
    return std::string_view(m_text).substr(begin, m_position - begin);
}

std::string LineReader::readBytes()
{
    std::string bytes(bytesPerRead, '\0');
    m_file.clear();
    m_file.seekg(m_offset).read(bytes.data(), std::ssize(bytes));
    if (m_file.bad()) {
        throw InputError("it could not be read to its end.");
    }
    bytes.resize(static_cast<std::size_t>(m_file.gcount()));
    m_offset += std::ssize(bytes);
    m_isAtEnd = bytes.size() < bytesPerRead;
    return bytes;
}

void LineReader::appendText(const std::string& bytes)
{
    // A byte becomes at most four, and a few may be left from the last block. With that room the pivot always empties.
    const std::size_t start = m_text.size();
    m_text.resize(start + 4 * (bytes.size() + 8));
    std::array<UChar, 1024> pivot{};
    UChar* pivotSource = pivot.data();
    UChar* pivotTarget = pivot.data();
    const char* source = bytes.data();
    char* target = m_text.data() + start;
    UErrorCode status = U_ZERO_ERROR;
    ucnv_convertEx(m_encoder.getAlias(), m_decoder.getAlias(), &target, m_text.data() + m_text.size(), &source,
                   source + bytes.size(), pivot.data(), &pivotSource, &pivotTarget, pivot.data() + pivot.size(), false,
                   static_cast<UBool>(m_isAtEnd), &status);
    if (U_FAILURE(status)) {
        refuseAsBinary();
    }
    m_text.resize(static_cast<std::size_t>(target - m_text.data()));
    if (m_followsReturn || m_text.find('\r', start) != std::string::npos) {
        unifyLineEnds(start);
    }
}

void LineReader::unifyLineEnds(std::size_t start)
{
    char* kept = m_text.data() + start;
    bool followsReturn = m_followsReturn;
    for (const char letter : std::string_view(m_text).substr(start)) {
        if (letter != '\n' || !followsReturn) {
            *kept++ = letter == '\r' ? '\n' : letter;
        }
        followsReturn = letter == '\r';
    }
    m_followsReturn = followsReturn;
    m_text.resize(static_cast<std::size_t>(kept - m_text.data()));
}

} // namespace ulpscope
