#include "core/reference/ieee.h"

#include "core/base/parallel.h"
#include "core/reference/estimator.h"
#include "core/reference/exact.h"

namespace ulpscope {
namespace {

using Block = std::vector<Wide>;

/// Rounds one step for a block of samples: from the estimate where its bounds decide, and from MPFR elsewhere.
Block roundStep(const IsolatedStep& part, const std::vector<Block>& values, std::size_t count)
{
    const ScalarType type = part.calculation.outputTypes().front();
    Estimator<Wide> estimator(part.calculation);
    for (std::size_t source = 0; source < part.sources.size(); ++source) {
        std::copy_n(values[part.sources[source].value].begin(), count, estimator.input(source));
    }
    estimator.run(count);

    Block rounded(count);
    std::vector<Wide> arguments(part.sources.size());
    for (std::size_t i = 0; i < count; ++i) {
        const auto [low, high] = estimator.bounds(0, i);
        const Scalar fromLow = Scalar::rounded(type, low);
        if (fromLow == Scalar::rounded(type, high)) {
            rounded[i] = fromLow.value();
            continue;
        }
        for (std::size_t source = 0; source < arguments.size(); ++source) {
            arguments[source] = values[part.sources[source].value][i];
        }
        const Exact exact = exactValue(part.calculation, arguments);
        rounded[i] =
            exact.hasValue() ? Scalar::rounded(type, exact.value).value() : std::numeric_limits<Wide>::quiet_NaN();
    }
    return rounded;
}

} // namespace

Table ieeeResults(const Calculation& calculation, const Table& inputs, const std::stop_token& stop)
{
    std::vector<std::optional<IsolatedStep>> parts(calculation.steps.size());
    for (std::size_t id = 0; id < parts.size(); ++id) {
        if (!calculation.steps[id].isInner && !calculation.steps[id].arguments.empty()) {
            parts[id] = isolate(calculation, StepId(id));
        }
    }

    Table results = emptyTable(calculation.outputTypes(), rowCount(inputs));
    const auto evaluateBlock = [&](std::size_t begin, std::size_t end) {
        std::vector<Block> values(parts.size());
        for (std::size_t id = 0; id < parts.size(); ++id) {
            const Step& step = calculation.steps[id];
            if (parts[id]) {
                values[id] = roundStep(*parts[id], values, end - begin);
            } else if (!step.isInner) {
                const bool isInput = step.operation == operations::input;
                for (std::size_t i = begin; i < end; ++i) {
                    values[id].push_back((isInput ? inputs[step.input][i] : step.constant).value());
                }
            }
        }
        for (std::size_t output = 0; output < results.size(); ++output) {
            const Block& block = values[calculation.outputs[output].value];
            for (std::size_t i = begin; i < end; ++i) {
                results[output].set(i, Scalar::rounded(results[output].type(), block[i - begin]).canonical());
            }
        }
    };
    parallelFor(rowCount(inputs), Estimator<Wide>::blockSize, evaluateBlock, stop);
    return results;
}

} // namespace ulpscope
