// An OpenCL driver that is PoCL with planted faults. The variables that plant them are set by tests/support/drivers.h.
#define CL_TARGET_OPENCL_VERSION 120
#include <CL/cl_icd.h>

#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <string>

#include <dlfcn.h>
#include <sys/mman.h>
#include <unistd.h>

namespace {

cl_icd_dispatch real;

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

/// FAULT is "crash" or "hang". It strikes at the stage FAULT_STAGE, if the code in hand contains FAULT_TEXT.
void strikeIf(const std::string& stage, const std::string& code)
{
    if (setting("FAULT_STAGE") != stage || code.find(setting("FAULT_TEXT")) == std::string::npos) {
        return;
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

cl_int enqueueKernel(cl_command_queue queue, cl_kernel kernel, cl_uint dimensions, const size_t* offset,
                     const size_t* global, const size_t* local, cl_uint waits, const cl_event* waitList,
                     cl_event* event)
{
    strikeIf("run", sourceOf(kernel));
    return real.clEnqueueNDRangeKernel(queue, kernel, dimensions, offset, global, local, waits, waitList, event);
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
