// Searches for a rewrite of each formula of a table, in float and in double, and checks the first on other inputs.
// Usage: ulpscope-rewrites TABLE [PART-OF-A-NAME]. Prints a line of tab-separated figures for each search.
#include "tests/support/rewrites.h"
#include "core/basics/base/resources.h"
#include "core/basics/base/text.h"
#include "core/math/formula/parser.h"

#include <fmt/core.h>
#include <fstream>
#include <sstream>

using namespace ulpscope;

int main(int argc, char** argv)
{
    if (argc < 2) {
        fmt::print(stderr, "Name a table of formulas.\n");
        return 2;
    }
    std::stringstream table;
    table << std::ifstream(argv[1]).rdbuf();
    fmt::print("name\ttype\tseconds\tbefore\tafter\tworse\trewrite\n");
    for (const ResourceRow& row : parseTable(table.str())) {
        if (argc > 2 && row.at("name").find(argv[2]) == std::string::npos) {
            continue;
        }
        for (const ScalarType type : {ScalarType::Float, ScalarType::Double}) {
            const Formula formula = parseFormula(row.at("formula"), type);
            const InputSet inputs = testing::rangesOf(formula, row.at("ranges"));
            const Stopwatch clock;
            const bool isOneInput = populationOf(inputs, formula, Width(1)) == 1;
            const RewriteSearch search =
                isOneInput ? searchRewrites(formula, Width(1), generateInputs({inputs.ranges, 1}, formula, Width(1)))
                           : searchRewrites(formula, Width(1), inputs);
            const Seconds time = clock.elapsed();
            const std::string text = search.rewrites.empty() ? formula.text : search.rewrites.front().formula;
            const testing::RewriteCheck check = testing::checkRewrite(formula, text, inputs, 10'000);
            fmt::print("{}\t{}\t{:.2f}\t{:.3g}\t{:.3g}\t{}\t{}\n", row.at("name"), nameOf(type), time.count(),
                       check.before, check.after, check.worse, search.rewrites.empty() ? "none" : text);
            std::fflush(stdout);
        }
    }
}
