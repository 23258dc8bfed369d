#pragma once

#include <filesystem>
#include <string>
#include <vector>

/// Shared libraries: loading them, and where this system keeps those of drivers.
namespace ulpscope::platform {

inline constexpr const char* openClVendorFolder = "/etc/OpenCL/vendors";
inline constexpr const char* cudaDriverLibrary = "libcuda.so.1";

/// The names under which NVRTC may be installed, best first.
std::vector<std::string> cudaCompilerLibraries();

bool isNamedLikeLibrary(const std::filesystem::path& file);

/// Null if it cannot be loaded, and then loadingError() says why. A library is never unloaded.
void* loadLibrary(const std::string& name);
std::string loadingError();
/// Null if the library has none of that name.
void* symbolIn(void* library, const char* name);
/// The file that was loaded, with links resolved.
std::filesystem::path fileOf(void* library);

/// Makes the OpenCL loader of this process see one driver and no other.
void showOpenClOnly(const std::string& driver);

std::string cLibraryName();
std::string cLibraryVersion();

} // namespace ulpscope::platform
