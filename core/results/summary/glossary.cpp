#include "core/results/summary/glossary.h"

#include "core/math/spec/option_set.h"

#include <algorithm>
#include <cctype>
#include <stdexcept>

namespace ulpscope {
namespace {

std::vector<Term> wordsOfTheTrade()
{
    return {
        {"ULP",
         "A unit in the last place: the gap between neighbouring floats at the exact value. A correctly rounded result "
         "is within 0.5 ULP. One ULP of a float is about a ten-millionth of its value."},
        {"scaled error",
         "The relative error, but absolute where the exact value is under a thousandth of its largest in the range. "
         "Unlike ULP, it stays honest where a formula cancels.",
         {"scaled"}},
        {"relative error", "|result − exact| / |exact|"},
        {"absolute error", "|result − exact|"},
        {"exact value", "What real arithmetic gives on the values that the kernel holds, with no rounding at all."},
        {"strict IEEE",
         "Each step correctly rounded in its own type, and nothing fused: what a strict CPU gives.",
         {"IEEE"}},
        {"intended", "The exact value of the decimals as you typed them, before they became floats."},
        {"correctly rounded", "The exact value, rounded once to the nearest number of the type."},
        {"grade", "The practical view of a cell, from its scaled error: ok, degraded or broken."},
        {"degraded", "The grade of a scaled error above 1e-4 in float, 1e-9 in double or 1e-2 in half."},
        {"broken", "The grade of a scaled error above 1e-2 (0.1 in half), or of NaN or infinity in place of a number."},
        {"verdict", "The OpenCL specification's view of a cell: it conforms, violates, or is unspecified."},
        {"conforms", "The verdict when no input that was tried breaks the OpenCL specification."},
        {"violates",
         "The verdict when an input proves that the OpenCL specification is not met. That is the driver's fault.",
         {"violation"}},
        {"unspecified",
         "The verdict when no limit applies, as to a compound formula, a native_ function, CUDA or the C library.",
         {"no limit"}},
        {"limit", "The largest error that the OpenCL specification allows a built-in."},
        {"probe", "A formula with ranges for its inputs: a built-in, a conversion, or one of your own.", {"probes"}},
        {"cell", "One probe in one type and vector width, on one device, under one option set.", {"cells"}},
        {"option set", "The build options that a kernel is compiled with.", {"option sets"}},
        {"quick suite", "Eight probes that show in seconds what build options do to a device's accuracy."},
        {"C library", "This machine's own math functions, measured as a control.", {"the control"}},
        {"subnormal", "A float so near zero that it has fewer significant bits than the others.", {"subnormals"}},
        {"flushed", "A subnormal input or result was taken as zero.", {"flush", "flushes"}},
        {"unwritten", "The kernel stored no result at all."},
        {"undecided", "The exact value could not be settled, so the input is counted and never accused."},
        {"lane", "One element of a vector. On some drivers, one lane's input can spoil another's result.", {"lanes"}},
        {"wraps", "Out of range, the conversion keeps the low bits, so its results form a sawtooth. That is allowed."},
        {"clamps", "Out of range, the conversion gives the nearest end of the range. That is allowed."},
        {"hazard", "A reason why even strict IEEE arithmetic differs from what was meant."},
        {"cancellation", "Subtracting nearly equal numbers leaves little but their rounding errors."},
        {"representation", "A decimal such as 5.2 is not a float, so the kernel holds a neighbour of it."},
        {"double-literal", "A constant without an f is a double, which drags the arithmetic around it into double."},
        {"contraction", "The compiler fused a*b+c into one operation, with one rounding in place of two.", {"fused"}},
        {"reassociation", "The compiler changed the order of operations, which changes their roundings."},
        {"approximate-divide", "Division or square root is not correctly rounded, which OpenCL allows for float."},
        {"approximate-builtin", "A built-in function is not correctly rounded, which OpenCL allows within a limit."},
        {"finite-math", "The compiler assumed that no value is NaN or infinite."},
        {"signed-zero", "The compiler treated +0 and -0 as the same."},
        {"conversion-overflow", "The value does not fit the integer type, so the device may give any result."},
        {"literal-precision", "The compiler read a double constant as a float."},
        {"lane-interference", "The result depends on what the other lanes of the vector hold."},
        {"unexplained", "No model gave the device's very bits, and no rerun removed the difference."},
        {"culprit", "A smallest set of options that breaks the tolerance by itself.", {"culprits"}},
        {"repro", "One source file that builds by itself and prints expected and actual bits, for a bug report."},
    };
}

bool isInWord(char letter)
{
    return std::isalnum(static_cast<unsigned char>(letter)) != 0 || letter == '_' || letter == '-';
}

bool startsWithWord(std::string_view text, std::string_view word)
{
    const auto lower = [](unsigned char letter) { return std::tolower(letter); };
    return std::ranges::equal(text.substr(0, word.size()), word, {}, lower, lower) &&
           (text.size() == word.size() || !isInWord(text[word.size()]));
}

Mention mentionAt(std::string_view text, std::size_t begin)
{
    Mention longest{nullptr, begin, begin};
    for (const Term& term : glossary()) {
        const auto consider = [&](const std::string& spelling) {
            if (begin + spelling.size() > longest.end && startsWithWord(text.substr(begin), spelling)) {
                longest = {&term, begin, begin + spelling.size()};
            }
        };
        consider(term.name);
        std::ranges::for_each(term.otherSpellings, consider);
    }
    return longest;
}

} // namespace

bool Term::isOption() const
{
    return std::ranges::count(knownFlags(), name, &BuildFlag::flag) > 0;
}

const std::vector<Term>& glossary()
{
    static const std::vector<Term> terms = [] {
        std::vector<Term> all = wordsOfTheTrade();
        for (const BuildFlag& flag : knownFlags()) {
            all.push_back({flag.flag, flag.explanation});
        }
        return all;
    }();
    return terms;
}

const Term& termNamed(std::string_view name)
{
    const auto found = std::ranges::find(glossary(), name, &Term::name);
    if (found == glossary().end()) {
        throw std::out_of_range("The glossary lacks " + std::string(name));
    }
    return *found;
}

std::vector<Mention> mentionsIn(std::string_view text)
{
    std::vector<Mention> mentions;
    for (std::size_t at = 0; at < text.size(); ++at) {
        if (!isInWord(text[at]) || (at > 0 && isInWord(text[at - 1]))) {
            continue;
        }
        if (const Mention mention = mentionAt(text, at); mention.term) {
            mentions.push_back(mention);
            at = mention.end;
        }
    }
    return mentions;
}

std::vector<const Term*> termsIn(std::string_view text)
{
    std::vector<const Term*> terms;
    for (const Mention& mention : mentionsIn(text)) {
        if (std::ranges::count(terms, mention.term) == 0) {
            terms.push_back(mention.term);
        }
    }
    return terms;
}

} // namespace ulpscope
