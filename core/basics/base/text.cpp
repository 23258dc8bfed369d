#include "core/basics/base/text.h"

#include <boost/algorithm/string/case_conv.hpp>
#include <boost/algorithm/string/classification.hpp>
#include <boost/algorithm/string/replace.hpp>
#include <boost/algorithm/string/split.hpp>
#include <boost/algorithm/string/trim.hpp>
#include <fmt/format.h>

#include <algorithm>
#include <numeric>

namespace ulpscope {
namespace {

std::size_t editDistance(std::string_view from, std::string_view to)
{
    std::vector<std::size_t> row(to.size() + 1);
    std::iota(row.begin(), row.end(), 0);
    for (const char letter : from) {
        std::size_t diagonal = row[0]++;
        for (std::size_t j = 1; j <= to.size(); ++j) {
            const std::size_t replaced = diagonal + (letter == to[j - 1] ? 0 : 1);
            diagonal = std::exchange(row[j], std::min({replaced, row[j] + 1, row[j - 1] + 1}));
        }
    }
    return row.back();
}

} // namespace

std::vector<std::string> split(std::string_view text, char separator)
{
    std::vector<std::string> pieces;
    return boost::split(pieces, text, [separator](char letter) { return letter == separator; });
}

std::vector<std::string> words(std::string_view text)
{
    std::vector<std::string> pieces;
    boost::split(pieces, text, boost::is_space(std::locale::classic()));
    std::erase(pieces, "");
    return pieces;
}

std::string join(const std::vector<std::string>& pieces, std::string_view separator)
{
    return fmt::to_string(fmt::join(pieces, separator));
}

std::string trimmed(std::string_view text)
{
    return boost::trim_copy(std::string(text), std::locale::classic());
}

std::string lowerCase(std::string_view text)
{
    return boost::to_lower_copy(std::string(text), std::locale::classic());
}

std::string listInWords(const std::vector<std::string>& items)
{
    if (items.size() < 2) {
        return join(items, "");
    }
    return fmt::format("{} and {}", fmt::join(items.begin(), items.end() - 1, ", "), items.back());
}

std::string withThousands(std::uint64_t number)
{
    return fmt::to_string(fmt::group_digits(number));
}

std::string counted(std::uint64_t number, std::string_view noun)
{
    return fmt::format("{} {}{}", withThousands(number), noun, number == 1 ? "" : "s");
}

std::string fillTemplate(std::string_view text,
                         std::initializer_list<std::pair<std::string_view, std::string_view>> fields)
{
    std::string filled(text);
    for (const auto& [name, value] : fields) {
        boost::replace_all(filled, fmt::format("@{}@", name), value);
    }
    return filled;
}

std::string closestWord(std::string_view word, const std::vector<std::string>& candidates)
{
    std::string closest;
    std::size_t least = std::min<std::size_t>(3, word.size());
    for (const std::string& candidate : candidates) {
        const std::size_t distance = editDistance(lowerCase(word), lowerCase(candidate));
        if (distance < least) {
            least = distance;
            closest = candidate;
        }
    }
    return closest;
}

} // namespace ulpscope
