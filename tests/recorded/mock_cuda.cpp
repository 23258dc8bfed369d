// Stands in for CUDA's driver, CUPTI and NVRTC at once, as far as the recorder uses them. Device memory is one pool,
// and every kernel computes y = a * x + y with the parameters (float a, const float* x, float* y).
#include <array>
#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <set>

#include <dlfcn.h>

namespace {

using Callback = void(void*, int, std::uint32_t, const void*);

Callback* subscriber = nullptr;
std::set<std::uint32_t> enabledCalls;
std::array<float, 4096> pool{};
void* const capturingStream = &pool;

/// Reports a call as CUPTI does.
void report(std::uint32_t call, int isExit, const void* parameters, const char* symbol = nullptr)
{
    const int status = 0;
    const struct {
        int site;
        const char* functionName;
        const void* functionParams;
        const void* functionReturnValue;
        const char* symbolName;
    } data{isExit, "", parameters, &status, symbol};
    if (enabledCalls.contains(call)) {
        subscriber(nullptr, 1, call, &data);
    }
}

} // namespace

extern "C" {

int cuInit(unsigned)
{
    if (const char* injected = std::getenv("CUDA_INJECTION64_PATH")) {
        reinterpret_cast<int (*)()>(dlsym(dlopen(injected, RTLD_NOW), "InitializeInjection"))();
    }
    return 0;
}

int cuptiSubscribe(void**, Callback* callback, void*)
{
    subscriber = callback;
    return 0;
}

int cuptiEnableCallback(std::uint32_t, void*, int, std::uint32_t call)
{
    enabledCalls.insert(call);
    return 0;
}

int nvrtcCreateProgram(void** program, const char* source, const char*, int, const char* const*, const char* const*)
{
    *program = strdup(source);
    return 0;
}

int nvrtcCompileProgram(void*, int, const char* const*)
{
    return 0;
}

int nvrtcGetPTX(void* program, char* code)
{
    std::sprintf(code, "// %zu", std::strlen(static_cast<char*>(program)));
    return 0;
}

int cuModuleLoadData(void** module, const char* image)
{
    *module = strdup(image);
    const std::array<const void*, 2> parameters{static_cast<void*>(module), image};
    report(19, 1, &parameters);
    return 0;
}

int cuModuleGetFunction(void** function, void* module, const char* name)
{
    *function = strdup(name);
    const std::array<const void*, 3> parameters{static_cast<void*>(function), module, name};
    report(23, 1, &parameters);
    return 0;
}

int cuLaunchKernel(void* function, unsigned blocks, unsigned threads, void* stream, void** values)
{
    const struct {
        void* f;
        std::array<unsigned, 7> sizes;
        void* hStream;
        void** kernelParams;
        void** extra;
    } parameters{function, {blocks, 1, 1, threads, 1, 1, 0}, stream, values, nullptr};
    report(307, 0, &parameters, static_cast<char*>(function));
    for (unsigned i = 0; i < blocks * threads && stream != capturingStream; ++i) {
        (*static_cast<float**>(values[2]))[i] +=
            *static_cast<float*>(values[0]) * (*static_cast<float**>(values[1]))[i];
    }
    report(307, 1, &parameters, static_cast<char*>(function));
    return 0;
}

int cuFuncGetParamInfo(void*, std::size_t index, std::size_t* offset, std::size_t* size)
{
    *offset = 8 * index;
    *size = index == 0 ? sizeof(float) : sizeof(float*);
    return index < 3 ? 0 : 1;
}

int cuMemAlloc(void** memory)
{
    *memory = pool.data();
    return 0;
}

// NOLINTNEXTLINE(readability-identifier-naming)
int cuMemGetAddressRange_v2(void** start, std::size_t* size, const float* pointer)
{
    *start = pool.data();
    *size = sizeof pool;
    return pointer >= pool.data() && pointer < pool.data() + pool.size() ? 0 : 1;
}

// NOLINTNEXTLINE(readability-identifier-naming)
int cuMemcpyDtoHAsync_v2(void* target, const void* from, std::size_t size, void*)
{
    std::memcpy(target, from, size);
    return 0;
}

int cuStreamIsCapturing(void* stream, int* isCapturing)
{
    *isCapturing = stream == capturingStream ? 1 : 0;
    return 0;
}

int cuStreamQuery(void*)
{
    return 0;
}

int cuStreamSynchronize(void*)
{
    return 0;
}

int cuDeviceGetName(char* name, int room, int)
{
    std::snprintf(name, room, "Mock GPU");
    return 0;
}
}
