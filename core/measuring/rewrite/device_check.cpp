#include "core/measuring/rewrite/device_check.h"

#include "core/math/spec/flag_names.h"
#include "core/math/spec/rules.h"

#include <algorithm>
#include <cmath>

namespace ulpscope {

std::optional<Counterexample> worseOnDevice(const RewriteChecks& checks, const Formula& formula, const Column& results,
                                            const Column& asWritten, const Device& device, const OptionSet& options)
{
    const bool mayFlush = Rules(nullptr, formula.type, device.claims, options, false).mayFlush() ||
                          options.enables(cuda_flags::flushToZero);
    const bool assumesFinite = options.enables(opencl_flags::finiteMath);
    const FloatFormat format = formatOf(results.type());
    std::optional<std::size_t> worst;
    for (std::size_t row = 0; row < checks.size(); ++row) {
        const Wide result = results[row].value();
        if (!checks.isClearlyWorse(row, result, asWritten[row].value())) {
            continue;
        }
        const Row inputs = rowOf(checks.inputs(), row);
        const bool isFlushed = mayFlush && std::fabs(result - checks.exact(row)) < format.smallestNormal;
        const bool isUndefined = assumesFinite && !(std::ranges::all_of(inputs, &Scalar::isFinite) &&
                                                    std::fabs(checks.exact(row)) <= format.largest);
        if (!isFlushed && !isUndefined &&
            (!worst || checks.errorOf(row, result) > checks.errorOf(*worst, results[*worst].value()))) {
            worst = row;
        }
    }
    if (!worst) {
        return std::nullopt;
    }
    Counterexample found{{}, {results[*worst]}, {asWritten[*worst]}};
    const Row inputs = rowOf(checks.inputs(), *worst);
    const auto lanes = static_cast<std::ptrdiff_t>(inputs.size() / formula.inputs.size());
    for (auto first = inputs.begin(); first != inputs.end(); first += lanes) {
        found.inputs.push_back({Row(first, first + lanes), {}});
    }
    return found;
}

} // namespace ulpscope
