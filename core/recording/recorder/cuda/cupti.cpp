// CUDA's driver loads the recorder as its injection library, and CUPTI then reports the program's calls. The little
// that is needed of CUPTI is declared here, so that the project builds without the toolkit. Its numbers and layouts
// stay the same from one release to the next.
#include "core/recording/recorder/cuda/images.h"
#include "core/recording/recorder/cuda/launches.h"
#include "core/recording/recorder/handle_table.h"
#include "core/recording/recorder/interposition.h"
#include "core/recording/recorder/recording.h"

#include <cstdlib>
#include <fstream>
#include <sstream>

#include <dlfcn.h>

namespace ulpscope::recorder {
namespace {

constexpr int driverDomain = 1;

/// Each ...PerThread is the same call in a program that has a default stream for each thread.
enum class Call : std::uint32_t {
    ModuleLoad = 18,
    ModuleLoadData = 19,
    ModuleLoadDataEx = 20,
    ModuleLoadFatBinary = 21,
    ModuleGetFunction = 23,
    Launch = 307,
    LinkComplete = 365,
    LinkAddData = 382,
    LaunchPerThread = 442,
    LaunchCooperative = 477,
    LaunchCooperativePerThread = 478,
    GraphLaunch = 514,
    GraphLaunchPerThread = 515,
    LaunchEx = 652,
    LaunchExPerThread = 653,
    LibraryLoadData = 678,
    LibraryLoadFromFile = 679,
    LibraryGetKernel = 681,
    LibraryGetModule = 682,
    KernelGetFunction = 683,
};

constexpr std::array watchedCalls{Call::ModuleLoad,
                                  Call::ModuleLoadData,
                                  Call::ModuleLoadDataEx,
                                  Call::ModuleLoadFatBinary,
                                  Call::ModuleGetFunction,
                                  Call::Launch,
                                  Call::LinkComplete,
                                  Call::LinkAddData,
                                  Call::LaunchPerThread,
                                  Call::LaunchCooperative,
                                  Call::LaunchCooperativePerThread,
                                  Call::GraphLaunch,
                                  Call::GraphLaunchPerThread,
                                  Call::LaunchEx,
                                  Call::LaunchExPerThread,
                                  Call::LibraryLoadData,
                                  Call::LibraryLoadFromFile,
                                  Call::LibraryGetKernel,
                                  Call::LibraryGetModule,
                                  Call::KernelGetFunction};

/// The start of CUpti_CallbackData.
struct CallData {
    int isExit;
    const char* functionName;
    const void* parameters;
    const int* status;
    const char* symbol;
};

struct LaunchParameters {
    void* function;
    CudaGeometry geometry;
    void** parameters;
    void** extra; ///< A cooperative launch ends before this.
};

struct LaunchExParameters {
    const CudaGeometry* geometry;
    void* function;
    void** parameters;
    void** extra;
};

/// How every call begins that makes a module, a library or a function.
struct MakingParameters {
    void** made;
    const void* from;
};

struct LinkAddParameters {
    void* link;
    int type;
    const void* image;
};

struct LinkCompleteParameters {
    void* link;
    void** image;
};

/// The spool::Program behind each link, module, library and function.
HandleTable<ContentHash>& origins()
{
    static auto* const table = new HandleTable<ContentHash>;
    return *table;
}

ContentHash originOfImage(const spool::Spool& spool, const void* image)
{
    const std::span<const std::byte> bytes = extentOfImage(image);
    return bytes.empty() ? ContentHash() : spool.originOf(bytes);
}

void followCode(const spool::Spool& spool, Call call, const void* parameters)
{
    const auto& making = *static_cast<const MakingParameters*>(parameters);
    switch (call) {
    case Call::ModuleLoad:
    case Call::LibraryLoadFromFile: {
        const std::string image =
            (std::ostringstream() << std::ifstream(static_cast<const char*>(making.from)).rdbuf()).str();
        origins().put(*making.made, originOfImage(spool, image.c_str()));
        break;
    }
    case Call::ModuleLoadData:
    case Call::ModuleLoadDataEx:
    case Call::ModuleLoadFatBinary:
    case Call::LibraryLoadData: origins().put(*making.made, originOfImage(spool, making.from)); break;
    case Call::LinkAddData: {
        const auto& adding = *static_cast<const LinkAddParameters*>(parameters);
        if (const ContentHash origin = originOfImage(spool, adding.image); !origin.value.empty()) {
            origins().put(adding.link, origin);
        }
        break;
    }
    case Call::LinkComplete: {
        const auto& completing = *static_cast<const LinkCompleteParameters*>(parameters);
        if (const std::optional<ContentHash> origin = origins().find(completing.link)) {
            spool.noteOrigin(extentOfImage(*completing.image), *origin);
        }
        origins().erase(completing.link);
        break;
    }
    default: origins().put(*making.made, origins()[making.from]);
    }
}

CudaLaunch launchIn(Call call, const CallData& data)
{
    CudaLaunch launch{};
    if (call == Call::LaunchEx || call == Call::LaunchExPerThread) {
        const auto& given = *static_cast<const LaunchExParameters*>(data.parameters);
        launch = {given.function,   data.symbol, {}, given.geometry ? *given.geometry : CudaGeometry(),
                  given.parameters, given.extra};
    } else {
        const auto& given = *static_cast<const LaunchParameters*>(data.parameters);
        const bool hasExtra = call == Call::Launch || call == Call::LaunchPerThread;
        launch = {given.function, data.symbol, {}, given.geometry, given.parameters, hasExtra ? given.extra : nullptr};
    }
    launch.program = origins()[launch.function];
    if (!launch.geometry.stream && std::string_view(data.functionName).ends_with("_ptsz")) {
        launch.geometry.stream = reinterpret_cast<void*>(2); // CU_STREAM_PER_THREAD
    }
    return launch;
}

void onDriverCall(void*, int, Call call, const CallData* data)
{
    ifRecording([&](const spool::Spool& spool) {
        switch (call) {
        case Call::Launch:
        case Call::LaunchPerThread:
        case Call::LaunchCooperative:
        case Call::LaunchCooperativePerThread:
        case Call::LaunchEx:
        case Call::LaunchExPerThread:
            data->isExit != 0 ? afterCudaLaunch(*data->status) : beforeCudaLaunch(spool, launchIn(call, *data));
            break;
        case Call::GraphLaunch:
        case Call::GraphLaunchPerThread: spool.counters().graphLaunches += data->isExit; break;
        default:
            if (data->isExit != 0 && *data->status == 0) {
                followCode(spool, call, data->parameters);
            }
        }
    });
}

/// The program's own if it has one, since a process can use only one. ULPSCOPE_CUPTI replaces the usual places.
void* loadCupti()
{
    if (const char* file = secure_getenv("ULPSCOPE_CUPTI")) {
        return dlopen(file, RTLD_LAZY);
    }
    if (void* loaded = definitionOf("cuptiSubscribe")) {
        return libraryAt(loaded);
    }
    std::vector<std::filesystem::path> folders;
    // Python's packages keep it beside the runtime, or in a folder next to that.
    if (const std::filesystem::path runtime = fileAt(definitionOf("cudaMalloc")); !runtime.empty()) {
        folders = {runtime.parent_path(), runtime.parent_path() / "../../cuda_cupti/lib"};
    }
    folders.emplace_back();
    const char* named = secure_getenv("CUDA_PATH");
    for (const char* toolkit : {named ? named : "/usr/local/cuda", "/opt/cuda"}) {
        folders.push_back(std::filesystem::path(toolkit) / "lib64");
        folders.push_back(std::filesystem::path(toolkit) / "extras/CUPTI/lib64");
    }
    for (const std::filesystem::path& folder : folders) {
        for (const char* name : {"libcupti.so.13", "libcupti.so.12", "libcupti.so"}) {
            if (void* library = dlopen((folder / name).c_str(), RTLD_LAZY)) {
                return library;
            }
        }
    }
    return nullptr;
}

} // namespace

extern "C" int InitializeInjection() // NOLINT(readability-identifier-naming)
{
    ifRecording([](const spool::Spool& spool) {
        static constinit std::atomic<bool> hasBegun = false;
        if (hasBegun.exchange(true)) {
            return;
        }
        void* cupti = loadCupti();
        void* subscribe = cupti ? symbolIn(cupti, "cuptiSubscribe") : nullptr;
        void* enable = cupti ? symbolIn(cupti, "cuptiEnableCallback") : nullptr;
        void* subscriber = nullptr;
        if (!subscribe || !enable) {
            spool.counters().lacksCupti = true;
        } else if (reinterpret_cast<int (*)(void**, decltype(&onDriverCall), void*)>(subscribe)(
                       &subscriber, onDriverCall, nullptr) != 0) {
            spool.counters().isCuptiRefusing = true;
        } else {
            for (const Call call : watchedCalls) {
                reinterpret_cast<int (*)(std::uint32_t, void*, int, Call)>(enable)(1, subscriber, driverDomain, call);
            }
        }
    });
    return 1;
}

} // namespace ulpscope::recorder
