#include "core/math/reference/ieee.h"

#include "core/basics/base/parallel.h"
#include "core/math/reference/estimator.h"
#include "core/math/reference/exact.h"

namespace ulpscope {
namespace {

template <typename Real>
Real roundedTo(const Step& step, Real value)
{
    return step.type == ScalarType::Float && step.rounding == Rounding::NearestEven
               ? static_cast<float>(value)
               : static_cast<Real>(Scalar::rounded(step.type, value, step.rounding).value());
}

/// Rounds each step of a block of samples: from the estimate where its bounds decide, and from MPFR elsewhere.
template <typename Real>
class IeeeEvaluator {
public:
    static constexpr std::size_t blockSize = Estimator<Real>::blockSize;

    explicit IeeeEvaluator(const Calculation& calculation)
        : m_calculation(calculation), m_values(calculation.steps.size())
    {
        for (std::size_t id = 0; id < m_values.size(); ++id) {
            const Step& step = calculation.steps[id];
            if (!step.isInner) {
                m_values[id].assign(blockSize, static_cast<Real>(step.constant.value()));
            }
            if (!step.isInner && !step.arguments.empty()) {
                const IsolatedStep part = isolate(calculation, StepId(id));
                m_rounded.push_back({StepId(id), part, Estimator<Real>(part.calculation)});
            }
        }
    }

    void evaluate(const Table& inputs, Table& results, std::size_t begin, std::size_t count)
    {
        for (std::size_t id = 0; id < m_values.size(); ++id) {
            const Step& step = m_calculation.steps[id];
            for (std::size_t i = 0, end = step.operation == operations::input ? count : 0; i < end; ++i) {
                m_values[id][i] = static_cast<Real>(inputs[step.input][begin + i].value());
            }
        }
        for (RoundedStep& step : m_rounded) {
            round(step, count);
        }
        for (std::size_t output = 0; output < results.size(); ++output) {
            const std::vector<Real>& values = m_values[m_calculation.outputs[output].value];
            for (std::size_t i = 0; i < count; ++i) {
                results[output].set(begin + i, Scalar::rounded(results[output].type(), values[i]).canonical());
            }
        }
    }

private:
    struct RoundedStep {
        StepId id;
        IsolatedStep part;
        Estimator<Real> estimator;
    };

    void round(RoundedStep& step, std::size_t count)
    {
        const std::vector<StepId>& sources = step.part.sources;
        for (std::size_t source = 0; source < sources.size(); ++source) {
            std::copy_n(m_values[sources[source].value].begin(), count, step.estimator.input(source));
        }
        step.estimator.run(count);

        const Step& target = m_calculation[step.id];
        std::vector<Wide> arguments(sources.size());
        for (std::size_t i = 0; i < count; ++i) {
            const auto [low, high] = step.estimator.bounds(0, i);
            Real& value = m_values[step.id.value][i] = roundedTo(target, low);
            if (std::isnan(low) || (value == roundedTo(target, high) && std::signbit(low) == std::signbit(high))) {
                continue;
            }
            for (std::size_t source = 0; source < sources.size(); ++source) {
                arguments[source] = m_values[sources[source].value][i];
            }
            const Exact exact = exactValue(step.part.calculation, arguments);
            value = exact.hasValue() ? static_cast<Real>(roundedTo(target, exact.value))
                                     : std::numeric_limits<Real>::quiet_NaN();
        }
    }

    const Calculation& m_calculation;
    std::vector<std::vector<Real>> m_values;
    std::vector<RoundedStep> m_rounded;
};

template <typename Real>
Table resultsIn(const Calculation& calculation, const Table& inputs, const std::stop_token& stop)
{
    constexpr std::size_t blockSize = IeeeEvaluator<Real>::blockSize;
    Table results = emptyTable(calculation.outputTypes(), rowCount(inputs));
    const auto evaluateSlice = [&](std::size_t begin, std::size_t end) {
        IeeeEvaluator<Real> evaluator(calculation);
        for (; begin < end; begin += blockSize) {
            evaluator.evaluate(inputs, results, begin, std::min(blockSize, end - begin));
        }
    };
    parallelFor(rowCount(inputs), 16 * blockSize, evaluateSlice, stop);
    return results;
}

} // namespace

Table ieeeResults(const Calculation& calculation, const Table& inputs, const std::stop_token& stop)
{
    return calculation.isNarrow() ? resultsIn<double>(calculation, inputs, stop)
                                  : resultsIn<Wide>(calculation, inputs, stop);
}

} // namespace ulpscope
