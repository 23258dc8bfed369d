#include "tests/support/random_formula.h"

#include <array>
#include <vector>

namespace ulpscope::testing {
namespace {

/// F stands for a floating expression, and I for an integer one.
std::string expanded(std::string_view pattern, int depth, const std::vector<std::string>& floats, Random& random)
{
    constexpr std::array floatForms{"(F + F)",        "(F - F)",    "F * F",    "(F + F * F)",
                                    "(-(F))",         "fabs(F)",    "floor(F)", "fma(F, F, F)",
                                    "(I ? F : F)",    "(float)(I)", "rint(F)",  "convert_float_rtz(I)",
                                    "select(F, F, I)"};
    constexpr std::array integerForms{"(F < F)",
                                      "(F >= F && I)",
                                      "(I & I)",
                                      "(I ^ 0x55 | I)",
                                      "((I) >> (I))",
                                      "(~(I))",
                                      "!(I)",
                                      "(int)((uint)(I) << 3)",
                                      "convert_int_sat_rte(F)",
                                      "convert_char_sat_rtp(F)",
                                      "convert_uchar(I)",
                                      "isless(F, F)"};
    constexpr std::array literals{"0.1f", "3", "-2.5f", "0x1.8p-3f", "1e3f", "M_PI_F"};
    std::string text;
    for (const char letter : pattern) {
        const bool isLeaf = depth == 0 || random.oneIn(5);
        if (letter == 'F') {
            text += !isLeaf           ? expanded(random.among(floatForms), depth - 1, floats, random)
                    : random.oneIn(4) ? "(float)" + std::string(random.among(literals))
                                      : random.among(floats);
        } else if (letter == 'I') {
            text += isLeaf ? "n" : expanded(random.among(integerForms), depth - 1, floats, random);
        } else {
            text += letter;
        }
    }
    return text;
}

} // namespace

std::string randomFormula(Random& random, bool mayBranch)
{
    constexpr std::array statements{"t = F;",          "t += F;",
                                    "t = I ? F : t;",  "x = F;",
                                    "if (I) t = F;",   "if (F > F) { float u = F; t = u * u; } else t -= F;",
                                    "if (I) return F;"};
    std::string text = "int n; float t = x * y + n; ";
    for (std::uint64_t count = random.upTo(2); count > 0; --count) {
        text += expanded(statements.at(random.upTo(mayBranch ? 6 : 3)), 2, {"x", "y", "t"}, random) + " ";
    }
    return text + expanded("t + F", 3, {"x", "y", "t"}, random);
}

} // namespace ulpscope::testing
