#include "core/backend/host_backend.h"

#include "core/base/parallel.h"
#include "core/reference/library_evaluator.h"

namespace ulpscope {

std::optional<std::string> HostBackend::whyUnsupported(const Formula& formula, Width width) const
{
    if (width.value > 1) {
        return "The C library has no vectors.";
    }
    return missingFromCLibrary(lower(formula, width, Definitions::Keep));
}

Execution HostBackend::run(const Kernel& kernel, const Table& inputs)
{
    constexpr std::size_t blockSize = 4096;
    const Stopwatch clock;
    const Calculation calculation = lower(*kernel.formula, kernel.width, Definitions::Keep);
    Table results = emptyTable(calculation.outputTypes(), rowCount(inputs));
    parallelFor(
        rowCount(inputs), blockSize,
        [&](std::size_t begin, std::size_t end) { evaluateWithCLibrary(calculation, inputs, results, begin, end); },
        m_stop);
    time().running += clock.elapsed();
    return {{std::move(results)}};
}

} // namespace ulpscope
