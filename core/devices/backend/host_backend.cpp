#include "core/devices/backend/host_backend.h"

#include "core/basics/base/parallel.h"
#include "core/math/reference/ieee.h"
#include "core/math/reference/library_evaluator.h"
#include "core/math/spec/rules.h"
#include "core/records/probe/probe_kind.h"

#include <algorithm>

namespace ulpscope {

std::optional<std::string> CLibraryBackend::whyUnsupported(const Formula& formula, Width width) const
{
    if (width.value > 1) {
        return "The C library has no vectors.";
    }
    if (auto reason = kindOf(formula).whyUnsupported(formula, width, hostDevice())) {
        return reason;
    }
    if (std::ranges::count(formula.nodes, Node::Kind::Conversion, &Node::kind) > 0) {
        return "C has casts, but none of OpenCL's conversion functions.";
    }
    return missingFromCLibrary(lower(formula, width, Definitions::Keep));
}

Table CLibraryBackend::evaluate(const Kernel& kernel, const Table& inputs, const std::stop_token& stop) const
{
    constexpr std::size_t blockSize = 4096;
    const Calculation calculation = lower(*kernel.formula, kernel.width, Definitions::Keep);
    Table results = emptyTable(calculation.outputTypes(), rowCount(inputs));
    parallelFor(
        rowCount(inputs), blockSize,
        [&](std::size_t begin, std::size_t end) { evaluateWithCLibrary(calculation, inputs, results, begin, end); },
        stop);
    return results;
}

std::optional<std::string> StrictBackend::whyUnsupported(const Formula& formula, Width width) const
{
    if (auto reason = kindOf(formula).whyUnsupported(formula, width, strictDevice())) {
        return reason;
    }
    // Only OpenCL says what a geometric function means, and only for some widths.
    return formula.crossesLanes() ? missingFromOpenCl(formula, width) : std::nullopt;
}

Table StrictBackend::evaluate(const Kernel& kernel, const Table& inputs, const std::stop_token& stop) const
{
    return ieeeResults(lower(*kernel.formula, kernel.width), inputs, stop);
}

Execution HostBackend::run(const Kernel& kernel, const Table& inputs)
{
    const Stopwatch clock;
    Table results = evaluate(kernel, inputs, m_stop);
    m_time.running += clock.elapsed();
    return {{std::move(results)}};
}

void HostBackend::stream(const Kernel& kernel, const SweepDomain& domain, std::span<const IndexRange> ranges, Sentinel,
                         const std::function<void(const Chunk&)>& consume)
{
    for (const IndexRange& range : ranges) {
        const Table results = run(kernel, domain.inputsIn(range)).results.values;
        Chunk chunk{range};
        std::ranges::transform(results, std::back_inserter(chunk.outputs),
                               [](const Column& column) { return column.bytes().data(); });
        consume(chunk);
    }
}

} // namespace ulpscope
