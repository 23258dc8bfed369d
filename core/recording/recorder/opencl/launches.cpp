// The hooks that record a launch. Its buffers are read by commands that wait for what the kernel waits for, and for the
// kernel, so nothing is ordered that the program left free. The recorder then waits for them a little, so that a crash
// loses nothing. If they take longer, as when they depend on a user event, they are written at a later call.
#include "core/recording/recorder/opencl/storage.h"

#include <algorithm>
#include <cstdlib>
#include <list>
#include <utility>

#include <unistd.h>

namespace ulpscope::recorder {
namespace {

using namespace std::chrono_literals;

constexpr std::chrono::milliseconds openClPatience = 3s;

/// Calls the driver with this wait list and this place for an event.
using Enqueue = std::function<cl_int(cl_uint, const cl_event*, cl_event*)>;

/// A launch whose data is kept.
struct KeptLaunch {
    KeptLaunch(const spool::Spool& spool, spool::Started started) : log(spool, std::move(started)) {}

    /// Writes what has arrived, and says whether that was all.
    bool advance()
    {
        const cl_int inputStatus = before.status();
        if (inputStatus <= CL_COMPLETE && !std::exchange(hasWrittenInputs, true)) {
            inputStatus == CL_COMPLETE ? log.writeInputs(std::move(arguments), before.snapshots())
                                       : log.abandon(Omission::Unreadable, inputStatus);
        }
        const cl_int outputStatus = after.status();
        if (!hasWrittenInputs || !isEnqueued || outputStatus > CL_COMPLETE) {
            return false;
        }
        // After a kernel that failed, its inputs are still worth having.
        if (outputStatus == CL_COMPLETE) {
            log.writeOutputs(after.snapshots());
        }
        return true;
    }

    /// Runs a step, and abandons the data if that fails.
    void attempt(const std::function<void()>& step)
    {
        try {
            if (log.keepsData()) {
                step();
            }
        } catch (const DriverError& error) {
            log.abandon(Omission::Unreadable, error.status);
        } catch (const std::exception&) {
            log.abandon(Omission::Unreadable, CL_OUT_OF_HOST_MEMORY);
        }
    }

    LaunchLog log;
    std::vector<spool::Argument> arguments;
    Readback before;
    Readback after;
    bool hasWrittenInputs = false;
    bool isEnqueued = false;
};

struct LaunchOrder {
    /// Keeps another thread's launch from coming between a kernel and the reads around it. It is timed, since a
    /// driver's callback may want it while its holder waits for that driver.
    std::recursive_timed_mutex turn;
    std::mutex unfinishedMutex;
    std::list<KeptLaunch> unfinished;
    /// The kernel's own event, for each event that the program was given in its place.
    HandleTable<cl_event> kernelEvents;
    int process = getpid();
};

LaunchOrder& order()
{
    static auto* const state = new LaunchOrder;
    return *state;
}

void leaveUnfinished(std::list<KeptLaunch>& launches)
{
    const std::scoped_lock lock(order().unfinishedMutex);
    order().unfinished.splice(order().unfinished.end(), launches);
}

/// Returns whether none is left.
bool finishWhatHasArrived()
{
    std::list<KeptLaunch> launches;
    // The child of a fork has none of the driver's threads.
    if (const std::scoped_lock lock(order().unfinishedMutex);
        !order().unfinished.empty() && order().process == getpid()) {
        launches.swap(order().unfinished);
    }
    launches.remove_if([](KeptLaunch& launch) {
        bool isFinished = false;
        ifRecording([&](const spool::Spool&) { isFinished = launch.advance(); });
        return isFinished;
    });
    const bool isAll = launches.empty();
    leaveUnfinished(launches);
    return isAll;
}

ContentHash deviceOf(const spool::Spool& spool, cl_command_queue queue)
{
    auto* device = infoOf<cl_device_id>(REAL(clGetCommandQueueInfo), queue, CL_QUEUE_DEVICE);
    require(device ? CL_SUCCESS : CL_INVALID_COMMAND_QUEUE);
    if (const std::optional<ContentHash> known = objects().devices.find(device)) {
        return *known;
    }
    const auto text = [&](cl_device_info name) { return infoOf<std::string>(REAL(clGetDeviceInfo), device, name); };
    const auto bits = [&](cl_device_info name) { return infoOf<cl_bitfield>(REAL(clGetDeviceInfo), device, name); };
    const auto has = [&](const char* extension) {
        return text(CL_DEVICE_EXTENSIONS).find(extension) != std::string::npos;
    };
    constexpr cl_device_info halfConfig = 0x1033;
    auto* platform = infoOf<cl_platform_id>(REAL(clGetDeviceInfo), device, CL_DEVICE_PLATFORM);
    const spool::Device record{{.name = text(CL_DEVICE_NAME),
                                .platform = infoOf<std::string>(REAL(clGetPlatformInfo), platform, CL_PLATFORM_NAME),
                                .driverVersion = text(CL_DRIVER_VERSION),
                                .version = text(CL_DEVICE_VERSION),
                                .languageVersion = text(CL_DEVICE_OPENCL_C_VERSION),
                                .profile = text(CL_DEVICE_PROFILE),
                                .type = bits(CL_DEVICE_TYPE),
                                .floatConfig = bits(CL_DEVICE_SINGLE_FP_CONFIG),
                                .doubleConfig = has("cl_khr_fp64") ? bits(CL_DEVICE_DOUBLE_FP_CONFIG) : 0,
                                .halfConfig = has("cl_khr_fp16") ? bits(halfConfig) : 0}};
    ContentHash hash = spool.store(spool::encode(record)).hash;
    objects().devices.put(device, hash);
    return hash;
}

Omission obstacleIn(const KernelState& kernel)
{
    if (kernel.reachesSharedVirtualMemory || std::ranges::count(kernel.isSharedVirtual, true) > 0) {
        return Omission::SharedVirtualMemory;
    }
    const bool isComplete =
        std::ranges::all_of(kernel.arguments, [](const auto& argument) { return argument.has_value(); });
    return isComplete ? Omission::None : Omission::UnknownArgument;
}

/// Whatever waits for the kernel must also wait until its outputs were read, or it could overwrite them. So the program
/// gets the last read's event. A marker would deadlock: PoCL's waits for all earlier commands, whatever its list says.
cl_event standInFor(cl_event kernel, cl_event lastRead)
{
    // Once for the program, and once for good, so that no other event gets its address. Few launches take this path.
    REAL(clRetainEvent)(lastRead);
    REAL(clRetainEvent)(lastRead);
    order().kernelEvents.put(lastRead, kernel);
    return lastRead;
}

/// Sets `status` as soon as the kernel was enqueued. Returns whether nothing is left to write.
bool enqueueKept(KeptLaunch& launch, cl_command_queue queue, std::span<const cl_event> waits, cl_event* event,
                 const Enqueue& enqueue, std::optional<cl_int>& status)
{
    const bool mayWait = finishWhatHasArrived() && objects().unsetUserEvents.isEmpty();
    const auto waitFor = [&](const Readback& reads, bool isHopeful) {
        REAL(clFlush)(queue);
        return waitUntil([&] { return reads.status() <= CL_COMPLETE; }, isHopeful ? openClPatience : 0ms);
    };
    std::vector<Region> regions;
    launch.attempt([&] {
        regions = regionsOf(launch.arguments);
        std::uint64_t bytes = 0;
        std::ranges::for_each(regions, [&](const Region& region) { bytes += region.size; });
        if (launch.log.reserve(bytes)) {
            launch.before.start(queue, regions, waits);
        }
    });
    const bool hasInputs = waitFor(launch.before, mayWait);
    launch.advance();

    std::vector<cl_event> kernelWaits(waits.begin(), waits.end());
    if (!hasInputs) {
        std::ranges::copy(launch.before.events(), std::back_inserter(kernelWaits));
    }
    cl_event kernel = nullptr;
    status = enqueue(kernelWaits.size(), kernelWaits.empty() ? nullptr : kernelWaits.data(), &kernel);
    if (status != CL_SUCCESS) {
        launch.log.abandon(Omission::Refused, *status);
    } else {
        std::fill_n(event, event ? 1 : 0, kernel);
        launch.attempt([&] { launch.after.start(queue, regions, {&kernel, 1}); });
        if (!waitFor(launch.after, mayWait && hasInputs) && event) {
            *event = standInFor(kernel, launch.after.events().back());
        } else if (!event) {
            REAL(clReleaseEvent)(kernel);
        }
    }
    launch.isEnqueued = true;
    return launch.advance();
}

cl_int recordLaunch(cl_command_queue queue, cl_kernel kernel, spool::Started started, cl_uint waitCount,
                    const cl_event* waits, cl_event* event, const Enqueue& enqueue)
{
    std::optional<cl_int> status;
    std::list<KeptLaunch> launches;
    ifRecording([&](const spool::Spool& spool) {
        const std::unique_lock turn(order().turn, 10 * openClPatience);
        KernelState state = objects().kernels[kernel];
        require(!state.name.empty() && (waitCount > 0) == (waits != nullptr) ? CL_SUCCESS : CL_INVALID_VALUE);
        started.kernel = state.name;
        started.program = state.program;
        started.device = deviceOf(spool, queue);
        started.omission = turn ? obstacleIn(state) : Omission::NotStarted;
        KeptLaunch& launch = launches.emplace_back(spool, std::move(started));
        if (launch.log.keepsData()) {
            for (std::optional<spool::Argument>& argument : state.arguments) {
                launch.arguments.push_back(std::move(*argument));
            }
            if (!enqueueKept(launch, queue, {waits, waitCount}, event, enqueue, status)) {
                return;
            }
        } else {
            finishWhatHasArrived();
            status = enqueue(waitCount, waits, event);
            if (status != CL_SUCCESS) {
                launch.log.abandon(Omission::Refused, *status);
            }
        }
        launches.clear();
    });
    if (!launches.empty()) {
        // Registered after the driver's own exit code, and so run before it.
        [[maybe_unused]] static const int registered = std::atexit([] { finishWhatHasArrived(); });
        leaveUnfinished(launches);
    }
    return status ? *status : enqueue(waitCount, waits, event);
}

} // namespace

// NOLINTBEGIN(readability-inconsistent-declaration-parameter-name)
extern "C" {

cl_int clEnqueueNDRangeKernel(cl_command_queue queue, cl_kernel kernel, cl_uint dimensions, const std::size_t* offset,
                              const std::size_t* global, const std::size_t* local, cl_uint waitCount,
                              const cl_event* waits, cl_event* event)
{
    const auto sizes = [&](const std::size_t* numbers) {
        return numbers && dimensions <= 3 ? WorkSize(numbers, numbers + dimensions) : WorkSize();
    };
    return recordLaunch(queue, kernel, {.global = sizes(global), .local = sizes(local), .offset = sizes(offset)},
                        waitCount, waits, event, [&](auto... events) {
                            return REAL(clEnqueueNDRangeKernel)(queue, kernel, dimensions, offset, global, local,
                                                                events...);
                        });
}

cl_int clEnqueueTask(cl_command_queue queue, cl_kernel kernel, cl_uint waitCount, const cl_event* waits,
                     cl_event* event)
{
    return recordLaunch(queue, kernel, {.global = {1}, .local = {1}}, waitCount, waits, event,
                        [&](auto... events) { return REAL(clEnqueueTask)(queue, kernel, events...); });
}

cl_int clFinish(cl_command_queue queue)
{
    const cl_int status = REAL(clFinish)(queue);
    finishWhatHasArrived();
    return status;
}

cl_int clWaitForEvents(cl_uint count, const cl_event* events)
{
    const cl_int status = REAL(clWaitForEvents)(count, events);
    finishWhatHasArrived();
    return status;
}

cl_event clCreateUserEvent(cl_context context, cl_int* status)
{
    cl_event event = REAL(clCreateUserEvent)(context, status);
    if (event) {
        ifRecording([&](const spool::Spool&) { objects().unsetUserEvents.put(event, true); });
    }
    return event;
}

cl_int clSetUserEventStatus(cl_event event, cl_int status)
{
    objects().unsetUserEvents.erase(event);
    return REAL(clSetUserEventStatus)(event, status);
}

cl_int clGetEventInfo(cl_event event, cl_event_info name, std::size_t size, void* value, std::size_t* actualSize)
{
    return REAL(clGetEventInfo)(name == CL_EVENT_COMMAND_TYPE ? order().kernelEvents.find(event).value_or(event)
                                                              : event,
                                name, size, value, actualSize);
}

cl_int clGetEventProfilingInfo(cl_event event, cl_profiling_info name, std::size_t size, void* value,
                               std::size_t* actualSize)
{
    return REAL(clGetEventProfilingInfo)(order().kernelEvents.find(event).value_or(event), name, size, value,
                                         actualSize);
}
}
// NOLINTEND(readability-inconsistent-declaration-parameter-name)

} // namespace ulpscope::recorder
