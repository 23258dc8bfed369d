#pragma once

#include <string_view>

/// The recorder is preloaded, and so takes the calls of a program that links OpenCL's loader or NVRTC. It also stands
/// in for dlsym, for a program that opens them itself. Neither way depends on which loader that is.
namespace ulpscope::recorder {

/// Each returns what dlsym should give in place of the function `found`, which may be that function itself.
void* hookedOpenCl(std::string_view name, void* found);
void* hookedNvrtc(std::string_view name, void* found);

/// dlsym, without the hooks.
void* symbolIn(void* library, const char* name);

/// The library that holds `address`, which stays loaded from then on; or null.
void* libraryAt(const void* address);
/// Empty if no library holds it.
std::string_view fileAt(const void* address);

/// What a call from `caller` would have reached without the recorder; null if no loaded library defines it.
void* definitionOf(const char* name, const void* caller = nullptr);

} // namespace ulpscope::recorder
