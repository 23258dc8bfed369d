#include "core/backend/opencl_backend.h"

#include "core/backend/opencl_source.h"
#include "core/base/resources.h"
#include "core/probe/lane_layout.h"
#include "core/spec/rules.h"

#include <fmt/core.h>

#include <algorithm>

namespace ulpscope {
namespace {

using protocol::Argument;

/// One kernel argument in shared memory, and the table columns that are interleaved in it.
struct Buffer {
    ScalarType type;
    std::size_t firstColumn;
    std::size_t columns;
    std::size_t offset;
    std::size_t size;
};

/// Lays a table's samples out in shared memory as the kernel's buffers, and reads the results back.
class Buffers {
public:
    Buffers(const Kernel& kernel, std::size_t samples)
        : m_layout(*kernel.formula, kernel.width, samples), m_samples(samples)
    {
        const Formula& formula = *kernel.formula;
        const std::size_t lanes = formula.crossesLanes() ? kernel.width.value : 1;
        for (const Port& input : formula.inputs) {
            add(m_inputs, input.type, lanes);
        }
        for (const Port& output : formula.outputs) {
            add(m_outputs, output.type, fillsAllLanes(formula, output) ? lanes : 1);
        }
    }

    std::size_t size() const { return m_size; }
    std::size_t slots() const { return m_layout.slots(); }

    void describe(protocol::Launch& launch) const
    {
        launch.workItems = m_layout.workItems();
        for (const Buffer& input : m_inputs) {
            launch.arguments.push_back({Argument::Kind::SharedInput, input.offset, input.size});
        }
        for (const Buffer& output : m_outputs) {
            launch.arguments.push_back({Argument::Kind::SharedOutput, output.offset, output.size});
        }
    }

    void write(const Table& inputs, std::byte* memory) const
    {
        for (const Buffer& buffer : m_inputs) {
            for (std::size_t lane = 0; lane < buffer.columns; ++lane) {
                const Column& column = inputs[buffer.firstColumn + lane];
                for (std::size_t slot = 0; slot < slots(); ++slot) {
                    Column::store(column[m_layout.sampleAt(slot)], memory + buffer.offset,
                                  slot * buffer.columns + lane);
                }
            }
        }
    }

    void fillOutputs(std::uint8_t sentinel, std::byte* memory) const
    {
        std::memset(memory + m_outputs.front().offset, sentinel, m_size - m_outputs.front().offset);
    }

    Table read(const std::byte* memory) const
    {
        Table results;
        for (const Buffer& buffer : m_outputs) {
            for (std::size_t lane = 0; lane < buffer.columns; ++lane) {
                Column& column = results.emplace_back(buffer.type, m_samples);
                for (std::size_t slot = 0; slot < m_samples; ++slot) {
                    column.set(m_layout.sampleAt(slot),
                               Column::load(buffer.type, memory + buffer.offset, slot * buffer.columns + lane));
                }
            }
        }
        return results;
    }

private:
    void add(std::vector<Buffer>& buffers, ScalarType type, std::size_t columns)
    {
        constexpr std::size_t page = 4096;
        const std::size_t first = buffers.empty() ? 0 : buffers.back().firstColumn + buffers.back().columns;
        buffers.push_back({type, first, columns, m_size, slots() * columns * byteSize(type)});
        m_size += (buffers.back().size + page - 1) / page * page;
    }

    LaneLayout m_layout;
    std::size_t m_samples;
    std::vector<Buffer> m_inputs;
    std::vector<Buffer> m_outputs;
    std::size_t m_size = 0;
};

bool isSentinel(Scalar value, std::uint8_t sentinel)
{
    return value == Scalar(value.type(), Bits(sentinel * (~std::uint64_t{0} / 0xff)));
}

std::vector<std::size_t> unwrittenSamples(const Table& first, const Table& second)
{
    std::vector<std::size_t> unwritten;
    for (std::size_t i = 0; i < rowCount(first); ++i) {
        for (std::size_t column = 0; column < first.size(); ++column) {
            if (isSentinel(first[column][i], sentinelBytes[0]) && isSentinel(second[column][i], sentinelBytes[1])) {
                unwritten.push_back(i);
                break;
            }
        }
    }
    return unwritten;
}

} // namespace

std::optional<std::string> OpenClBackend::whyUnsupported(const Formula& formula, Width width) const
{
    for (const ScalarType type : floatingTypes) {
        if (formula.needs(type, width) && !m_programs.device().has(type)) {
            return fmt::format("The device has no {} (cl_khr_fp{}).", nameOf(type), bitSize(type));
        }
    }
    return missingFromOpenCl(formula, width);
}

Execution OpenClBackend::run(const Kernel& kernel, const Table& inputs)
{
    const Stopwatch total;
    protocol::Launch launch = m_programs.launchOf(kernel);
    const Seconds building = total.elapsed();

    WorkerProcess& worker = m_programs.worker();
    const Buffers buffers(kernel, rowCount(inputs));
    std::byte* memory = worker.memory().reserve(buffers.size());
    buffers.describe(launch);
    buffers.write(inputs, memory);

    std::array<Table, 2> results;
    std::array<Seconds, 2> waited{};
    double fastest = INFINITY;
    for (std::size_t pass = 0; pass < sentinelBytes.size(); ++pass) {
        buffers.fillOutputs(sentinelBytes[pass], memory);
        const Stopwatch clock;
        fastest = std::min(fastest, worker.ask(protocol::Run{worker.memory().size(), {launch}}).launchSeconds.front());
        waited[pass] = clock.elapsed();
        results[pass] = buffers.read(memory);
    }
    // A short kernel is timed again, since one launch is easily disturbed.
    constexpr double shortKernel = 0.002;
    if (fastest < shortKernel) {
        const protocol::Reply more = worker.ask(protocol::Run{worker.memory().size(), {launch, launch, launch}});
        fastest = std::min(fastest, std::ranges::min(more.launchSeconds));
    }

    // Many drivers finish compiling at a kernel's first launch.
    const Seconds allBuilding = building + std::max(Seconds(0), waited[0] - waited[1]);
    time().building += allBuilding;
    time().running += total.elapsed() - allBuilding;
    std::vector<std::size_t> unwritten = unwrittenSamples(results[0], results[1]);
    return {{std::move(results[1]), std::move(unwritten)}, Seconds(fastest / static_cast<double>(buffers.slots()))};
}

std::optional<IlogbMacros> OpenClBackend::readIlogbMacros()
{
    protocol::Launch launch =
        m_programs.helperLaunch(std::string(resourceText("kernels/ilogb_macros.cl")), "ilogb_macros");
    launch.workItems = launch.groupSize = 1;
    launch.arguments = {{Argument::Kind::SharedOutput, 0, sizeof(IlogbMacros)}};
    WorkerProcess& worker = m_programs.worker();
    const std::byte* memory = worker.memory().reserve(sizeof(IlogbMacros));
    worker.ask(protocol::Run{worker.memory().size(), {launch}});
    IlogbMacros macros;
    std::memcpy(&macros, memory, sizeof macros);
    return macros;
}

} // namespace ulpscope
