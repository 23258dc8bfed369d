// An OpenCL driver that is PoCL with planted faults. The variables that plant them are set by tests/support/drivers.h.
#define CL_TARGET_OPENCL_VERSION 120
#include <CL/cl_icd.h>

#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <set>
#include <string>

#include <dlfcn.h>
#include <sys/mman.h>
#include <unistd.h>

namespace {

cl_icd_dispatch real;
std::set<cl_event> failedEvents;
std::string lastKernel;

std::string setting(const char* name)
{
    const char* value = std::getenv(name);
    return value ? value : "";
}

void* fromPocl(const char* symbol)
{
    static void* const pocl = dlopen("libpocl.so.2", RTLD_LAZY);
    return dlsym(pocl, symbol);
}

/// FAULT is "crash", "hang" or "reset". It strikes at the stage FAULT_STAGE, if the code in hand contains FAULT_TEXT.
/// Returns whether the command is lost to a reset.
bool strikeIf(const std::string& stage, const std::string& code)
{
    if (setting("FAULT_STAGE") != stage || code.find(setting("FAULT_TEXT")) == std::string::npos) {
        return false;
    }
    if (setting("FAULT") == "reset") {
        return true;
    }
    while (setting("FAULT") == "hang") {
        pause();
    }
    std::fputs("planted crash\n", stderr);
    std::abort();
}

/// Turns each FAULT_TEXT in a source into FAULT_REPLACEMENT, and likewise for a second pair.
cl_program createProgram(cl_context context, cl_uint, const char** strings, const size_t* lengths, cl_int* error)
{
    std::string source(strings[0], lengths[0]);
    strikeIf("build", source);
    for (const std::string suffix : {"", "_2"}) {
        const std::string text = setting(("FAULT_TEXT" + suffix).c_str());
        const std::string replacement = setting(("FAULT_REPLACEMENT" + suffix).c_str());
        for (std::size_t at = source.find(text); !replacement.empty() && at != std::string::npos;
             at = source.find(text, at + replacement.size())) {
            source.replace(at, text.size(), replacement);
        }
    }
    const char* rewritten = source.c_str();
    return real.clCreateProgramWithSource(context, 1, &rewritten, nullptr, error);
}

std::string sourceOf(cl_kernel kernel)
{
    std::string name(256, '\0');
    std::string source(1 << 17, '\0');
    cl_program program = nullptr;
    real.clGetKernelInfo(kernel, CL_KERNEL_FUNCTION_NAME, name.size(), name.data(), nullptr);
    real.clGetKernelInfo(kernel, CL_KERNEL_PROGRAM, sizeof(cl_program), static_cast<void*>(&program), nullptr);
    real.clGetProgramInfo(program, CL_PROGRAM_SOURCE, source.size(), source.data(), nullptr);
    const std::size_t start = source.find("void " + name.substr(0, name.find('\0')) + "(");
    return source.substr(start, source.find("\n}", start) - start);
}

/// As after a GPU reset: the command was accepted, and only its event tells that it failed.
void markFailed(const cl_event* event)
{
    if (event) {
        real.clRetainEvent(*event);
        failedEvents.insert(*event);
    }
}

cl_int enqueueKernel(cl_command_queue queue, cl_kernel kernel, cl_uint dimensions, const size_t* offset,
                     const size_t* global, const size_t* local, cl_uint waits, const cl_event* waitList,
                     cl_event* event)
{
    lastKernel = sourceOf(kernel);
    if (strikeIf("run", lastKernel)) {
        const cl_int status = real.clEnqueueMarkerWithWaitList(queue, waits, waitList, event);
        markFailed(event);
        return status;
    }
    return real.clEnqueueNDRangeKernel(queue, kernel, dimensions, offset, global, local, waits, waitList, event);
}

void* mapBuffer(cl_command_queue queue, cl_mem buffer, cl_bool blocks, cl_map_flags flags, size_t offset, size_t size,
                cl_uint waits, const cl_event* waitList, cl_event* event, cl_int* error)
{
    void* mapped = real.clEnqueueMapBuffer(queue, buffer, blocks, flags, offset, size, waits, waitList, event, error);
    if (strikeIf("read", lastKernel)) {
        markFailed(event);
    }
    return mapped;
}

cl_int readImage(cl_command_queue queue, cl_mem image, cl_bool blocks, const size_t* origin, const size_t* region,
                 size_t rowPitch, size_t slicePitch, void* to, cl_uint waits, const cl_event* waitList, cl_event* event)
{
    if (strikeIf("read", lastKernel)) {
        const cl_int status = real.clEnqueueMarkerWithWaitList(queue, waits, waitList, event);
        markFailed(event);
        return status;
    }
    return real.clEnqueueReadImage(queue, image, blocks, origin, region, rowPitch, slicePitch, to, waits, waitList,
                                   event);
}

cl_int answerWith(const void* value, size_t size, void* answer, size_t* answerSize)
{
    if (answer) {
        std::memcpy(answer, value, size);
    }
    if (answerSize) {
        *answerSize = size;
    }
    return CL_SUCCESS;
}

cl_int eventInfo(cl_event event, cl_event_info name, size_t room, void* answer, size_t* answerSize)
{
    constexpr cl_int failure = CL_OUT_OF_RESOURCES;
    return name == CL_EVENT_COMMAND_EXECUTION_STATUS && failedEvents.contains(event)
               ? answerWith(&failure, sizeof failure, answer, answerSize)
               : real.clGetEventInfo(event, name, room, answer, answerSize);
}

/// FAULT_VERSION, FAULT_PROFILE and FAULT_FLOAT_CONFIG replace what the device says of itself.
cl_int deviceInfo(cl_device_id device, cl_device_info name, size_t room, void* answer, size_t* answerSize)
{
    const std::string text = name == CL_DEVICE_VERSION   ? setting("FAULT_VERSION")
                             : name == CL_DEVICE_PROFILE ? setting("FAULT_PROFILE")
                                                         : "";
    if (!text.empty()) {
        return answerWith(text.c_str(), text.size() + 1, answer, answerSize);
    }
    if (name == CL_DEVICE_SINGLE_FP_CONFIG && !setting("FAULT_FLOAT_CONFIG").empty()) {
        const cl_device_fp_config config = std::stoull(setting("FAULT_FLOAT_CONFIG"), nullptr, 0);
        return answerWith(&config, sizeof config, answer, answerSize);
    }
    return real.clGetDeviceInfo(device, name, room, answer, answerSize);
}

/// FAULT_BINARY replaces a program's binary with a text that ends in a zero byte, as NVIDIA's does.
cl_int programInfo(cl_program program, cl_program_info name, size_t room, void* answer, size_t* answerSize)
{
    const std::string text = setting("FAULT_BINARY");
    const size_t size = text.size() + 1;
    if (text.empty() || (name != CL_PROGRAM_BINARY_SIZES && name != CL_PROGRAM_BINARIES)) {
        return real.clGetProgramInfo(program, name, room, answer, answerSize);
    }
    return name == CL_PROGRAM_BINARIES ? answerWith(text.c_str(), size, *static_cast<char**>(answer), nullptr)
                                       : answerWith(&size, sizeof size, answer, answerSize);
}

/// Every OpenCL object starts with a pointer to its driver's table of functions.
void plantIn(cl_platform_id platform)
{
    cl_icd_dispatch* table = *reinterpret_cast<cl_icd_dispatch**>(platform);
    if (table->clCreateProgramWithSource != createProgram) {
        const std::uintptr_t intoPage = reinterpret_cast<std::uintptr_t>(table) % getpagesize();
        mprotect(reinterpret_cast<char*>(table) - intoPage, intoPage + sizeof *table, PROT_READ | PROT_WRITE);
        real = *table;
        table->clCreateProgramWithSource = createProgram;
        table->clEnqueueNDRangeKernel = enqueueKernel;
        table->clEnqueueMapBuffer = mapBuffer;
        table->clEnqueueReadImage = readImage;
        table->clGetEventInfo = eventInfo;
        table->clGetDeviceInfo = deviceInfo;
        table->clGetProgramInfo = programInfo;
    }
}

void* poclExtension(const char* name)
{
    return reinterpret_cast<void* (*)(const char*)>(fromPocl("clGetExtensionFunctionAddress"))(name);
}

cl_int listPlatforms(cl_uint room, cl_platform_id* platforms, cl_uint* count)
{
    strikeIf("list", "");
    const cl_int status =
        reinterpret_cast<clIcdGetPlatformIDsKHR_fn>(poclExtension("clIcdGetPlatformIDsKHR"))(room, platforms, count);
    if (status == CL_SUCCESS && platforms) {
        plantIn(platforms[0]);
    }
    return status;
}

} // namespace

extern "C" void* clGetExtensionFunctionAddress(const char* name)
{
    return std::string(name) == "clIcdGetPlatformIDsKHR" ? reinterpret_cast<void*>(listPlatforms) : poclExtension(name);
}
