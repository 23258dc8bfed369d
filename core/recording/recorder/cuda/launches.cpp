#include "core/recording/recorder/cuda/launches.h"

#include "core/recording/recorder/handle_table.h"
#include "core/recording/recorder/interposition.h"
#include "core/recording/recorder/recording.h"

#include <algorithm>
#include <cstdlib>
#include <cstring>
#include <utility>

#include <cxxabi.h>
#include <dlfcn.h>

namespace ulpscope::recorder {
namespace {

using DevicePointer = std::uint64_t;

constexpr std::chrono::seconds cudaPatience{10};
constexpr int notFound = 500;
constexpr int notReady = 600;

template <typename... Arguments>
int callDriver(const char* name, Arguments... arguments)
{
    static void* const driver = dlopen(platform::cudaDriverLibrary, RTLD_LAZY | RTLD_NOLOAD);
    void* function = driver ? symbolIn(driver, name) : nullptr;
    return function ? reinterpret_cast<int (*)(Arguments...)>(function)(arguments...) : notFound;
}

/// While it lives, this thread's calls do not spoil a graph that another thread is capturing.
class RelaxedCapture {
public:
    RelaxedCapture() { callDriver("cuThreadExchangeStreamCaptureMode", &m_mode); }
    RelaxedCapture(const RelaxedCapture&) = delete;
    RelaxedCapture& operator=(const RelaxedCapture&) = delete;
    ~RelaxedCapture() { callDriver("cuThreadExchangeStreamCaptureMode", &m_mode); }

private:
    int m_mode = 2;
};

/// As the source spells it: "filters::scale<float>" for the symbol of `void filters::scale<float>(float*)`.
std::string kernelNameOf(const char* symbol)
{
    const std::unique_ptr<char, void (*)(void*)> plain(
        std::strncmp(symbol, "_Z", 2) == 0 ? abi::__cxa_demangle(symbol, nullptr, nullptr, nullptr) : nullptr,
        std::free);
    std::string name = plain ? plain.get() : symbol;
    constexpr std::string_view unnamed = "(anonymous namespace)::";
    while (name.find(unnamed) != std::string::npos) {
        name.erase(name.find(unnamed), unnamed.size());
    }
    // The list of parameters goes, with any parentheses in it.
    for (int depth = 0; depth > 0 || name.ends_with(')'); name.pop_back()) {
        depth += name.back() == ')' ? 1 : name.back() == '(' ? -1 : 0;
    }
    return name.starts_with("void ") ? name.substr(5) : name;
}

ContentHash currentDevice(const spool::Spool& spool)
{
    static auto* const known = new HandleTable<ContentHash>;
    static const std::array<char, 256> places{};
    int device = 0;
    callDriver("cuCtxGetDevice", &device);
    if (const std::optional<ContentHash> hash = known->find(&places.at(device))) {
        return *hash;
    }
    std::array<char, 256> name{};
    int version = 0;
    int major = 0;
    int minor = 0;
    callDriver("cuDeviceGetName", name.data(), static_cast<int>(name.size()), device);
    callDriver("cuDriverGetVersion", &version);
    callDriver("cuDeviceGetAttribute", &major, 75, device);
    callDriver("cuDeviceGetAttribute", &minor, 76, device);
    const spool::Device record{protocol::cudaDeviceRecord(name.data(), version, 10 * major + minor)};
    ContentHash hash = spool.store(spool::encode(record)).hash;
    known->put(&places.at(device), hash);
    return hash;
}

/// Nothing from a driver before CUDA 12.4, which does not tell the parameters' sizes.
std::optional<std::vector<spool::Argument>> argumentsOf(const CudaLaunch& launch)
{
    // The parameters may come packed in one block instead, named in a list of keys and values.
    const std::byte* packed = nullptr;
    for (void** pair = launch.extra; pair && pair[0]; pair += 2) {
        packed = reinterpret_cast<std::uintptr_t>(pair[0]) == 1 ? static_cast<const std::byte*>(pair[1]) : packed;
    }
    constexpr int pastTheLast = 1;
    // The handle is of one of two types, and nothing says which.
    bool isAnswered = false;
    for (const char* query : {"cuFuncGetParamInfo", "cuKernelGetParamInfo"}) {
        std::vector<spool::Argument> arguments;
        std::size_t offset = 0;
        std::size_t size = 0;
        int status = 0;
        while ((status = callDriver(query, launch.function, arguments.size(), &offset, &size)) == 0 &&
               (packed || launch.parameters)) {
            const std::byte* value =
                packed ? packed + offset : static_cast<const std::byte*>(launch.parameters[arguments.size()]);
            arguments.push_back({Bytes(value, value + size)});
        }
        if (!arguments.empty()) {
            return arguments;
        }
        isAnswered = isAnswered || status == pastTheLast;
    }
    return isAnswered ? std::optional(std::vector<spool::Argument>()) : std::nullopt;
}

struct Allocation {
    DevicePointer start = 0;
    DevicePointer end = 0;
};

/// Any aligned word that holds an address of device memory may be a pointer, in a struct too.
std::vector<Allocation> allocationsOf(std::vector<spool::Argument>& arguments)
{
    std::vector<Allocation> whole;
    std::vector<Allocation> used;
    for (spool::Argument& argument : arguments) {
        for (std::size_t at = 0; at + sizeof(DevicePointer) <= argument.value.size(); at += sizeof(DevicePointer)) {
            DevicePointer pointer = 0;
            DevicePointer start = 0;
            std::size_t size = 0;
            std::memcpy(&pointer, &argument.value[at], sizeof pointer);
            if (pointer == 0 || callDriver("cuMemGetAddressRange_v2", &start, &size, pointer) != 0) {
                continue;
            }
            const std::size_t index = std::ranges::find(whole, start, &Allocation::start) - whole.begin();
            if (index == whole.size()) {
                whole.push_back({start, start + size});
                used.push_back(whole.back());
                used.back().start = pointer;
            }
            // A pool holds many arrays, so what lies well before the first pointer into it is left out.
            constexpr DevicePointer reach = 1 << 20;
            used[index].start =
                std::min(used[index].start, start + (std::max(pointer - start, reach) / reach - 1) * reach);
            argument.pointers.push_back({at, {index, pointer, start + size - pointer}});
        }
    }
    for (spool::Argument& argument : arguments) {
        for (EmbeddedPointer& pointer : argument.pointers) {
            pointer.target.offset -= used[pointer.target.storage].start;
        }
    }
    return used;
}

/// A launch between its two callbacks.
struct OpenLaunch {
    OpenLaunch(const spool::Spool& spool, spool::Started started) : log(spool, std::move(started)) {}

    /// The status is notReady if the stream stays busy.
    std::pair<int, std::vector<Snapshot>> read() const
    {
        int status = 0;
        waitUntil([&] { return (status = callDriver("cuStreamQuery", stream)) != notReady; }, cudaPatience);
        std::vector<Snapshot> snapshots;
        snapshots.reserve(allocations.size());
        for (const auto& [start, end] : allocations) {
            if (status == 0) {
                // A copy to pageable memory is done when the call returns.
                status = callDriver("cuMemcpyDtoHAsync_v2", snapshots.emplace_back(end - start).data.get(), start,
                                    std::size_t{end - start}, stream);
            }
        }
        return {status == 0 ? callDriver("cuStreamSynchronize", stream) : status, std::move(snapshots)};
    }

    std::unique_lock<std::timed_mutex> turn;
    LaunchLog log;
    void* stream = nullptr;
    std::vector<Allocation> allocations;
};

thread_local OpenLaunch* openLaunch = nullptr;

} // namespace

void beforeCudaLaunch(const spool::Spool& spool, const CudaLaunch& launch)
{
    // Keeps another thread's launch from coming between a kernel and the reads around it.
    static auto* const order = new std::timed_mutex;
    std::unique_lock turn(*order, 3 * cudaPatience);
    const RelaxedCapture relaxed;
    const auto& [grid, block, sharedBytes, stream] = launch.geometry;
    spool::Started started{.kernel = kernelNameOf(launch.symbol ? launch.symbol : ""),
                           .language = Language::Cuda,
                           .program = launch.program,
                           .device = currentDevice(spool),
                           .sharedBytes = sharedBytes};
    const std::size_t dimensions = grid[2] > 1 || block[2] > 1 ? 3 : grid[1] > 1 || block[1] > 1 ? 2 : 1;
    for (std::size_t i = 0; i < dimensions; ++i) {
        started.global.push_back(std::uint64_t{grid[i]} * block[i]);
        started.local.push_back(block[i]);
    }
    int capturing = 0;
    const bool isInGraph = callDriver("cuStreamIsCapturing", stream, &capturing) != 0 || capturing != 0;
    started.omission = isInGraph ? Omission::Graph : turn ? Omission::None : Omission::NotStarted;

    auto open = std::make_unique<OpenLaunch>(spool, std::move(started));
    open->turn = std::move(turn);
    open->stream = stream;
    if (auto arguments = open->log.keepsData() ? argumentsOf(launch) : std::nullopt) {
        open->allocations = allocationsOf(*arguments);
        std::uint64_t bytes = 0;
        std::ranges::for_each(open->allocations,
                              [&](const Allocation& allocation) { bytes += allocation.end - allocation.start; });
        if (open->log.reserve(bytes)) {
            const auto [status, snapshots] = open->read();
            status == 0 ? open->log.writeInputs(std::move(*arguments), snapshots)
                        : open->log.abandon(status == notReady ? Omission::NotStarted : Omission::Unreadable, status);
        }
    } else {
        open->log.abandon(Omission::OldDriver);
    }
    openLaunch = open.release();
}

void afterCudaLaunch(int status)
{
    const std::unique_ptr<OpenLaunch> open(std::exchange(openLaunch, nullptr));
    if (open && status != 0) {
        open->log.abandon(Omission::Refused, status);
    } else if (open && open->log.keepsData()) {
        const RelaxedCapture relaxed;
        if (const auto [readStatus, snapshots] = open->read(); readStatus == 0) {
            open->log.writeOutputs(snapshots);
        }
    }
}

} // namespace ulpscope::recorder
