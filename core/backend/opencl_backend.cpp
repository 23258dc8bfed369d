#include "core/backend/opencl_backend.h"

#include "core/backend/opencl_source.h"
#include "core/backend/sweep_feed.h"
#include "core/base/resources.h"
#include "core/probe/lane_layout.h"
#include "core/spec/rules.h"

#include <fmt/core.h>

#include <algorithm>
#include <set>
#include <utility>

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
    std::size_t slotCount() const { return m_layout.slotCount(); }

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
                for (std::size_t slot = copyIfPlain(buffer, column.bytes().data(), memory + buffer.offset);
                     slot < slotCount(); ++slot) {
                    Column::store(column[m_layout.sampleAt(slot)], memory + buffer.offset,
                                  slot * buffer.columns + lane);
                }
            }
        }
    }

    void fillOutputs(Sentinel sentinel, std::byte* memory) const
    {
        std::memset(memory + m_outputs.front().offset, static_cast<int>(sentinel), m_size - m_outputs.front().offset);
    }

    Table read(const std::byte* memory) const
    {
        Table results;
        for (const Buffer& buffer : m_outputs) {
            for (std::size_t lane = 0; lane < buffer.columns; ++lane) {
                Column& column = results.emplace_back(buffer.type, m_samples);
                for (std::size_t slot = copyIfPlain(buffer, memory + buffer.offset, column.bytes().data());
                     slot < m_samples; ++slot) {
                    column.set(m_layout.sampleAt(slot),
                               Column::load(buffer.type, memory + buffer.offset, slot * buffer.columns + lane));
                }
            }
        }
        return results;
    }

private:
    /// Copies a whole column at once if it lies in the buffer as it is. Returns how many samples that took care of.
    std::size_t copyIfPlain(const Buffer& buffer, const std::byte* from, std::byte* to) const
    {
        const std::size_t count = buffer.columns == 1 && !m_layout.isShuffled() ? m_samples : 0;
        std::memcpy(to, from, count * byteSize(buffer.type));
        return count;
    }

    void add(std::vector<Buffer>& buffers, ScalarType type, std::size_t columns)
    {
        constexpr std::size_t page = 4096;
        const std::size_t first = buffers.empty() ? 0 : buffers.back().firstColumn + buffers.back().columns;
        buffers.push_back({type, first, columns, m_size, slotCount() * columns * byteSize(type)});
        m_size += (buffers.back().size + page - 1) / page * page;
    }

    LaneLayout m_layout;
    std::size_t m_samples;
    std::vector<Buffer> m_inputs;
    std::vector<Buffer> m_outputs;
    std::size_t m_size = 0;
};

/// The samples in which some output is still the sentinel.
std::vector<std::size_t> samplesLeftAt(Sentinel sentinel, const Table& results)
{
    std::set<std::size_t> samples;
    for (const Column& column : results) {
        const Scalar left = sentinelValue(sentinel, column.type());
        // Searching for its bytes is far quicker than looking at each value.
        const std::string pattern(byteSize(column.type()), static_cast<char>(sentinel));
        const bool mayHoldIt =
            memmem(column.bytes().data(), column.bytes().size(), pattern.data(), pattern.size()) != nullptr;
        for (std::size_t i = 0; mayHoldIt && i < column.size(); ++i) {
            if (column[i] == left) {
                samples.insert(samples.end(), i);
            }
        }
    }
    return {samples.begin(), samples.end()};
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
    const bool isFirstLaunch = std::exchange(m_lastKernel, kernel) != kernel;
    protocol::Launch launch = m_programs.launchOf(kernel);
    const Buffers buffers(kernel, rowCount(inputs));
    std::byte* memory = m_programs.worker().memory().reserve(buffers.size());
    buffers.describe(launch);
    buffers.write(inputs, memory);

    buffers.fillOutputs(Sentinel::First, memory);
    const Stopwatch clock;
    const protocol::Reply first = m_programs.run({launch});
    const Seconds waited = clock.elapsed();
    double fastest = first.launchSeconds.front();
    Results results{buffers.read(memory)};

    // Run again to confirm the sentinel, and to time a kernel that is short or was timed along with its compiling.
    constexpr double shortKernel = 0.002;
    const std::vector<std::size_t> suspects = samplesLeftAt(Sentinel::First, results.values);
    if (!suspects.empty() || fastest < shortKernel || !first.isProfiled) {
        buffers.fillOutputs(Sentinel::Second, memory);
        constexpr int repeats = 3;
        for (int repeat = 0; repeat < repeats && (repeat == 0 || fastest < 10 * shortKernel); ++repeat) {
            fastest = std::min(fastest, m_programs.run({launch}).launchSeconds.front());
        }
    }
    if (!suspects.empty()) {
        std::ranges::set_intersection(suspects, samplesLeftAt(Sentinel::Second, buffers.read(memory)),
                                      std::back_inserter(results.unwritten));
    }
    if (isFirstLaunch) {
        m_programs.countAsBuilding(waited - Seconds(fastest));
    }
    return {std::move(results), Seconds(fastest / static_cast<double>(buffers.slotCount()))};
}

std::optional<IlogbMacros> OpenClBackend::readIlogbMacros()
{
    protocol::Launch launch = m_programs.helperLaunch(
        OpenClPrograms::Purpose::Helper, std::string(resourceText("kernels/ilogb_macros.cl")), "ilogb_macros");
    launch.workItems = launch.groupSize = 1;
    launch.arguments = {{Argument::Kind::SharedOutput, 0, sizeof(IlogbMacros)}};
    const std::byte* memory = m_programs.worker().memory().reserve(sizeof(IlogbMacros));
    m_programs.run({launch});
    IlogbMacros macros;
    std::memcpy(&macros, memory, sizeof macros);
    return macros;
}

void OpenClBackend::stream(const Kernel& kernel, const SweepDomain& domain, std::span<const IndexRange> ranges,
                           Sentinel sentinel, const std::function<void(const Chunk&)>& consume)
{
    if (ranges.empty()) {
        return;
    }
    const SweepFeed feed(m_programs, kernel, domain, std::ranges::max(ranges, {}, &IndexRange::count).count);
    const std::byte* memory = m_programs.worker().memory().reserve(2 * feed.outputBytes());
    const auto outputsOf = [&](std::size_t turn) { return feed.sharedOutputs(turn % 2 * feed.outputBytes()); };
    m_programs.start(feed.launches(ranges[0], sentinel, outputsOf(0)));
    for (std::size_t turn = 0; turn < ranges.size(); ++turn) {
        m_programs.finish();
        if (turn + 1 < ranges.size()) {
            m_programs.start(feed.launches(ranges[turn + 1], sentinel, outputsOf(turn + 1)));
        }
        Chunk chunk{ranges[turn]};
        std::ranges::transform(outputsOf(turn), std::back_inserter(chunk.outputs),
                               [&](const Argument& output) { return memory + output.value; });
        try {
            consume(chunk);
        } catch (...) {
            m_programs.worker().kill(); // Its answer to the launch under way would be taken for that of the next.
            throw;
        }
    }
}

} // namespace ulpscope
