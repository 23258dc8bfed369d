#include "core/basics/os/libraries.h"

#include <cstdlib>
#include <stdexcept>

#include <dlfcn.h>
#include <gnu/libc-version.h>
#include <link.h>

namespace ulpscope::platform {

std::vector<std::string> cudaCompilerLibraries()
{
    std::vector<std::string> libraries;
    for (const std::string folder : {"", "/usr/local/cuda/lib64/", "/opt/cuda/lib64/", "/usr/local/cuda-13/lib64/",
                                     "/usr/local/cuda-12/lib64/", "/usr/local/cuda-11/lib64/"}) {
        for (const char* name : {"libnvrtc.so.13", "libnvrtc.so.12", "libnvrtc.so.11.2", "libnvrtc.so"}) {
            libraries.push_back(folder + name);
        }
    }
    return libraries;
}

bool isNamedLikeLibrary(const std::filesystem::path& file)
{
    return file.filename().string().find(".so") != std::string::npos;
}

void* loadLibrary(const std::string& name)
{
    return dlopen(name.c_str(), RTLD_LAZY | RTLD_LOCAL);
}

std::string loadingError()
{
    const char* error = dlerror();
    return error ? error : "";
}

void* symbolIn(void* library, const char* name)
{
    return dlsym(library, name);
}

std::filesystem::path fileOf(void* library)
{
    link_map* loaded = nullptr;
    if (dlinfo(library, RTLD_DI_LINKMAP, static_cast<void*>(&loaded)) != 0) {
        throw std::runtime_error(loadingError());
    }
    return std::filesystem::weakly_canonical(loaded->l_name);
}

void showOpenClOnly(const std::string& driver)
{
    // ocl-icd reads the first, and Khronos's loader the second.
    setenv("OCL_ICD_VENDORS", driver.c_str(), 1);
    setenv("OCL_ICD_FILENAMES", driver.c_str(), 1);
}

std::string cLibraryName()
{
    return "GNU C Library";
}

std::string cLibraryVersion()
{
    return gnu_get_libc_version();
}

} // namespace ulpscope::platform
