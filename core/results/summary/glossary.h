#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace ulpscope {

/// A word of the trade, or a build option.
struct Term {
    std::string name;
    std::string meaning;
    std::vector<std::string> otherSpellings;

    bool isOption() const;
};

/// The words first, and then the options.
const std::vector<Term>& glossary();
/// Throws std::out_of_range.
const Term& termNamed(std::string_view name);

/// Where a text uses a term, in bytes.
struct Mention {
    const Term* term = nullptr;
    std::size_t begin = 0;
    std::size_t end = 0;
};

/// In the order of the text. Only whole words count, in either case, and the longest spelling wins.
std::vector<Mention> mentionsIn(std::string_view text);
/// The same terms, each once.
std::vector<const Term*> termsIn(std::string_view text);

} // namespace ulpscope
