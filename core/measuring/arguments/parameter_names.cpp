#include "core/measuring/arguments/parameter_names.h"

#include "core/basics/base/text.h"

#include <algorithm>
#include <array>
#include <cctype>

namespace ulpscope {
namespace {

/// "srcWidth2" and "src_width" both give "src" and "width".
std::vector<std::string> wordsOfName(const std::string& name)
{
    std::string spaced;
    for (const unsigned char letter : name) {
        if (std::isupper(letter) != 0 && !spaced.empty() &&
            std::islower(static_cast<unsigned char>(spaced.back())) != 0) {
            spaced += ' ';
        }
        spaced += std::isalpha(letter) != 0 ? static_cast<char>(letter) : ' ';
    }
    return words(lowerCase(spaced));
}

/// Those of five letters or more may also end a longer word, as "width" ends "imgwidth".
bool hasWord(const std::string& name, std::string_view candidates)
{
    const std::vector<std::string> wanted = words(candidates);
    return std::ranges::any_of(wordsOfName(name), [&](const std::string& word) {
        return std::ranges::any_of(
            wanted, [&](const std::string& one) { return word == one || (one.size() >= 5 && word.ends_with(one)); });
    });
}

} // namespace

IntegerRole integerRoleOf(const std::string& name)
{
    using enum IntegerRole;
    const bool isSize = hasWord(name, "size sizes dim dims dimension dimensions shape extent resolution res");
    const std::array<std::pair<bool, IntegerRole>, 9> rules{{
        {hasWord(name, "offset offsets offs off ofs xoffs yoffs start begin first origin left top pad padding"),
         Offset},
        {hasWord(name, "blocksize groupsize tilesize") || (isSize && hasWord(name, "block group tile local")),
         GroupSize},
        {hasWord(name, "radius rad channels iterations iters iter steps order taps bins levels heads") ||
             (hasWord(name, "kernel filter window batch patch") && wordsOfName(name).size() > 1),
         Few},
        {hasWord(name, "width w wd cols columns nx sizex xsize pitch stride ld lda ldb ldc") ||
             (isSize && hasWord(name, "x")),
         Columns},
        {hasWord(name, "height h ht rows ny sizey ysize") || (isSize && hasWord(name, "y")), Rows},
        {hasWord(name, "depth nz sizez zsize slices") || (isSize && hasWord(name, "z")), Slices},
        {hasWord(name, "count length len total elements elems numel pixels items"), Count},
        {hasWord(name, "x y z rx ry cx cy"), Offset},
        {isSize || hasWord(name, "n m k num") || (name.size() <= 2 && name != lowerCase(name)), Size},
    }};
    const auto rule = std::ranges::find(rules, true, &std::pair<bool, IntegerRole>::first);
    return rule == rules.end() ? Unknown : rule->second;
}

double usualValueOf(const std::string& name, std::size_t place)
{
    // None is a short binary fraction, which would hide rounding errors.
    constexpr std::array values{0.7, 0.6, 0.8, 0.55, 0.65, 0.45, 0.85};
    return hasWord(name, "eps epsilon tol tolerance")                  ? 1e-5
           : hasWord(name, "dt lr")                                    ? 0.01
           : hasWord(name, "min minimum lo low lower black threshold") ? 0.1
           : hasWord(name, "max maximum hi high upper white")          ? 0.9
                                                                       : values[place % values.size()];
}

bool isNameOfOutput(const std::string& name)
{
    return hasWord(name, "out output outputs dst dest result results sum sums total hist histogram counts counter");
}

} // namespace ulpscope
