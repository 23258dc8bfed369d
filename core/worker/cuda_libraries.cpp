#include "core/worker/cuda_libraries.h"

#include "core/platform/libraries.h"
#include "core/worker/protocol.h"

#include <algorithm>
#include <iterator>
#include <sstream>
#include <vector>

namespace ulpscope::cuda {
namespace {

std::string textFrom(const Library& compiler, Handle program, const std::string& what)
{
    std::size_t size = 0;
    compiler.call(("nvrtcGet" + what + "Size").c_str(), program, &size);
    std::string text(size, '\0');
    compiler.call(("nvrtcGet" + what).c_str(), program, text.data());
    return text;
}

std::vector<int> architecturesOf(const Library& compiler)
{
    int count = 0;
    compiler.call("nvrtcGetNumSupportedArchs", &count);
    std::vector<int> architectures(count);
    compiler.call("nvrtcGetSupportedArchs", architectures.data());
    return architectures;
}

} // namespace

void* Library::symbol(const char* name) const
{
    void* found = platform::symbolIn(m_handle, name);
    if (!found) {
        throw std::runtime_error(std::string("This CUDA is too old: it has no ") + name + ".");
    }
    return found;
}

void Library::check(const char* function, int status) const
{
    if (status == 0) {
        return;
    }
    const char* name = "an error";
    if (std::string_view(function).starts_with("nvrtc")) {
        name = reinterpret_cast<const char* (*)(int)>(symbol("nvrtcGetErrorString"))(status);
    } else {
        attempt("cuGetErrorName", status, &name);
    }
    throw std::runtime_error(std::string(function) + " failed with " + (name ? name : "an error") + " (" +
                             std::to_string(status) + ").");
}

Library loadDriver()
{
    constexpr int stubLibrary = 34;
    constexpr int noDevice = 100;
    Handle handle = platform::loadLibrary(protocol::cudaDriver);
    const Library driver(handle);
    const int status = handle ? driver.attempt("cuInit", 0U) : noDevice;
    if (status == noDevice || status == stubLibrary) {
        throw Absent("CUDA has no device here.");
    }
    driver.check("cuInit", status);
    return driver;
}

Library loadCompiler()
{
    const char* chosen = std::getenv("ULPSCOPE_NVRTC");
    for (const std::string& candidate : chosen ? std::vector<std::string>{chosen} : platform::cudaCompilerLibraries()) {
        if (Handle handle = platform::loadLibrary(candidate)) {
            return Library(handle);
        }
    }
    throw std::runtime_error(
        "This machine has CUDA's driver but not its run-time compiler, NVRTC. To measure CUDA too, install the package "
        "libnvrtc11.2 or libnvrtc12 (Debian) or cuda-nvrtc (NVIDIA), or name the library in ULPSCOPE_NVRTC.");
}

std::pair<int, int> versionOf(const Library& compiler)
{
    std::pair<int, int> version;
    compiler.call("nvrtcVersion", &version.first, &version.second);
    return version;
}

Compiled compile(const Library& compiler, const std::string& source, const std::string& options, int architecture)
{
    // Machine code suits any driver. For a GPU newer than the compiler, the driver finishes the job from PTX.
    const std::vector<int> known = architecturesOf(compiler);
    const bool isKnown = std::ranges::count(known, architecture) > 0 || architecture < known.front();
    std::istringstream words(options);
    std::vector<std::string> flags{std::istream_iterator<std::string>(words), {}};
    flags.push_back(isKnown
                        ? "-arch=sm_" + std::to_string(architecture)
                        : "-arch=compute_" + std::to_string(*std::prev(std::ranges::upper_bound(known, architecture))));
    flags.insert(flags.end(), {"-std=c++17", "-default-device"});
    // From 12.9 on NVRTC has a cache, which in 13.0 hands back code that was built under another --prec-div.
    if (versionOf(compiler) >= std::pair(12, 9)) {
        flags.emplace_back("--no-cache");
    }
    std::vector<const char*> pointers(flags.size());
    std::ranges::transform(flags, pointers.begin(), &std::string::c_str);

    Handle program = nullptr;
    compiler.call("nvrtcCreateProgram", &program, source.c_str(), "probe.cu", 0, nullptr, nullptr);
    const bool isBuilt =
        compiler.attempt("nvrtcCompileProgram", program, static_cast<int>(pointers.size()), pointers.data()) == 0;
    Compiled compiled{isBuilt ? textFrom(compiler, program, isKnown ? "CUBIN" : "PTX") : "",
                      textFrom(compiler, program, "ProgramLog")};
    std::erase(compiled.log, '\0');
    compiler.call("nvrtcDestroyProgram", &program);
    return compiled;
}

} // namespace ulpscope::cuda
