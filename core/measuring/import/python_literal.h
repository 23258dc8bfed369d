#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace ulpscope {

/// As much of Python's literals as the header of a .npy file uses.
struct PythonLiteral {
    enum class Kind : std::uint8_t { String, Word, Sequence };

    Kind kind = Kind::Word;
    std::string text;                 ///< A string's contents, or a word such as True or 12.
    std::vector<PythonLiteral> items; ///< Of a tuple or a list; a dictionary's keys and values take turns.

    /// A dictionary's value, or null.
    const PythonLiteral* find(std::string_view key) const;
};

std::optional<PythonLiteral> parsePythonLiteral(std::string_view text);

} // namespace ulpscope
