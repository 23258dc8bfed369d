#include "core/devices/worker/cuda_libraries.h"

#include "core/basics/os/libraries.h"
#include "core/devices/protocol/protocol.h"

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

/// Why the compiler's code cannot run there, or an empty string.
std::string whyUnsuitable(const Library& compiler, int architecture, Version driver)
{
    const Version version = versionOf(compiler);
    const std::string name = "NVRTC " + versionText(version);
    if (version < Version(11, 2)) {
        return name + " is too old.";
    }
    const std::vector<int> known = architecturesOf(compiler);
    if (architecture < known.front()) {
        return name + " does not support so old a GPU.";
    }
    // Machine code runs under any driver of the same major version, but PTX needs a driver that is at least as new.
    const bool makesMachineCode = std::ranges::count(known, architecture) > 0;
    if (makesMachineCode ? version.first > driver.first : version > driver) {
        return name + " needs a newer driver.";
    }
    return "";
}

/// The newest major version that supports the GPU and the driver.
int suitableMajorVersion(int architecture, Version driver)
{
    constexpr int maxwell = 50;
    constexpr int turing = 75;
    return std::clamp(driver.first, 11, architecture < maxwell ? 11 : architecture < turing ? 12 : 13);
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

std::string versionText(Version version)
{
    return std::to_string(version.first) + "." + std::to_string(version.second);
}

Version versionOf(const Library& compiler)
{
    Version version;
    compiler.call("nvrtcVersion", &version.first, &version.second);
    return version;
}

Library loadCompiler(int architecture, Version driver)
{
    const char* chosen = std::getenv("ULPSCOPE_NVRTC");
    std::string reasons;
    for (const std::string& candidate : chosen ? std::vector<std::string>{chosen} : platform::cudaCompilerLibraries()) {
        if (Handle handle = platform::loadLibrary(candidate)) {
            const Library compiler(handle);
            const std::string reason = whyUnsuitable(compiler, architecture, driver);
            if (reason.empty()) {
                return compiler;
            }
            reasons += reasons.find(reason) == std::string::npos ? " " + reason : "";
        }
    }
    const int major = suitableMajorVersion(architecture, driver);
    throw std::runtime_error("No run-time compiler, NVRTC, was found for a GPU of compute capability " +
                             versionText({architecture / 10, architecture % 10}) + " under a driver for CUDA " +
                             versionText(driver) + "." + reasons +
                             " To measure CUDA too, install the package libnvrtc" +
                             (major == 11 ? "11.2" : std::to_string(major)) + " (Debian) or cuda-nvrtc of CUDA " +
                             std::to_string(major) + " (NVIDIA), or name the library in ULPSCOPE_NVRTC.");
}

Compiled compile(const Library& compiler, const std::string& source, const std::string& options, int architecture,
                 const std::string& entry)
{
    // For a GPU that the compiler does not know, the driver finishes the job from PTX.
    const std::vector<int> known = architecturesOf(compiler);
    const bool isKnown = std::ranges::count(known, architecture) > 0;
    std::istringstream words(options);
    std::vector<std::string> flags{std::istream_iterator<std::string>(words), {}};
    flags.push_back(isKnown
                        ? "-arch=sm_" + std::to_string(architecture)
                        : "-arch=compute_" + std::to_string(*std::prev(std::ranges::upper_bound(known, architecture))));
    flags.insert(flags.end(), {"-std=c++17", "-default-device"});
    // From 12.9 on NVRTC has a cache, which in 13.0 hands back code that was built under another --prec-div.
    if (versionOf(compiler) >= Version(12, 9)) {
        flags.emplace_back("--no-cache");
    }
    if (!entry.empty()) {
        // For the toolkit's own headers, such as cuda_fp16.h: where NVIDIA installs them, and where Debian does.
        flags.push_back("-I" + (platform::fileOf(compiler.handle()).parent_path() / "../include").string());
        flags.emplace_back("-I/usr/include");
    }
    std::vector<const char*> pointers(flags.size());
    std::ranges::transform(flags, pointers.begin(), &std::string::c_str);

    Handle program = nullptr;
    compiler.call("nvrtcCreateProgram", &program, source.c_str(), "probe.cu", 0, nullptr, nullptr);
    if (!entry.empty()) {
        compiler.call("nvrtcAddNameExpression", program, entry.c_str());
    }
    const bool isBuilt =
        compiler.attempt("nvrtcCompileProgram", program, static_cast<int>(pointers.size()), pointers.data()) == 0;
    Compiled compiled{isBuilt ? textFrom(compiler, program, isKnown ? "CUBIN" : "PTX") : "",
                      isBuilt ? textFrom(compiler, program, "PTX") : "", textFrom(compiler, program, "ProgramLog")};
    if (isBuilt && !entry.empty()) {
        const char* mangled = nullptr;
        compiler.call("nvrtcGetLoweredName", program, entry.c_str(), &mangled);
        compiled.entry = mangled;
    }
    std::erase(compiled.ptx, '\0');
    std::erase(compiled.log, '\0');
    compiler.call("nvrtcDestroyProgram", &program);
    return compiled;
}

} // namespace ulpscope::cuda
