#include "tests/support/rewrites.h"

#include "core/basics/base/text.h"
#include "core/math/formula/parser.h"
#include "core/math/reference/ieee.h"

#include <cmath>

namespace ulpscope::testing {

InputSet rangesOf(const Formula& formula, const std::string& ranges)
{
    InputSet set;
    for (const std::string& range : words(ranges)) {
        const std::vector<std::string> parts = split(range, '=');
        for (const Port& input : formula.inputs) {
            if (parts.size() == 1 || parts.front() == input.name) {
                set.ranges[input.name] = Range::parse(parts.back(), input.type);
            }
        }
    }
    return set;
}

RewriteCheck checkRewrite(const Formula& formula, const std::string& rewrite, InputSet inputs, std::size_t samples)
{
    inputs.count = samples / 2;
    inputs.spacing = Spacing::Random;
    Table rows = generateInputs(inputs, formula, Width(1));
    inputs.spacing = Spacing::Patterns;
    appendRows(rows, generateInputs(inputs, formula, Width(1)));

    const Formula rewritten = parseFormula(rewrite, formula.type);
    Table reordered;
    for (const Port& input : rewritten.inputs) {
        reordered.push_back(rows[formula.inputNamed(input.name).value()]);
    }
    const Calculation calculation = lower(formula, Width(1));
    const Column asWritten = ieeeResults(calculation, rows).front();
    const Column results = ieeeResults(lower(rewritten, Width(1)), reordered).front();

    RewriteCheck check;
    for (std::size_t row = 0; row < results.size(); ++row) {
        const Exact exact = exactValue(calculation, rowOf(rows, row));
        if (!exact.hasValue() || std::isnan(exact.value)) {
            continue;
        }
        const auto errorOf = [&](Scalar result) -> double {
            if (result == Scalar::rounded(formula.type, exact.value)) {
                return 0;
            }
            return result.isFinite() && std::isfinite(exact.value)
                       ? static_cast<double>(std::fabs(exact.errorOf(result.value())) /
                                             ulpSize(formula.type, exact.value))
                       : INFINITY;
        };
        const double before = errorOf(asWritten[row]);
        const double after = errorOf(results[row]);
        check.before = std::max(check.before, before);
        check.after = std::max(check.after, after);
        check.worse += after > 16 && after > 4 * before ? 1 : 0;
    }
    return check;
}

} // namespace ulpscope::testing
