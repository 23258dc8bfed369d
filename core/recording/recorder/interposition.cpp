#include "core/recording/recorder/interposition.h"

#include <atomic>
#include <string>
#include <vector>

#include <dlfcn.h>
#include <link.h>

namespace ulpscope::recorder {
namespace {

using Lookup = void* (*)(void*, const char*) noexcept;

/// Sanitizers and allocators call dlsym before anything is set up, so this allocates nothing and takes no lock.
[[gnu::noinline]] Lookup realLookup()
{
    static constinit std::atomic<Lookup> known = nullptr;
    for (const char* version : {"GLIBC_2.34", "GLIBC_2.2.5", "GLIBC_2.17"}) {
        if (!known) {
            known = reinterpret_cast<Lookup>(dlvsym(RTLD_NEXT, "dlsym", version));
        }
    }
    return known;
}

bool isOurs(const void* address)
{
    return fileAt(address).data() == fileAt(reinterpret_cast<void*>(&isOurs)).data();
}

std::vector<std::string> loadedFiles()
{
    std::vector<std::string> files;
    dl_iterate_phdr(
        [](dl_phdr_info* library, std::size_t, void* list) {
            static_cast<std::vector<std::string>*>(list)->emplace_back(library->dlpi_name);
            return 0;
        },
        &files);
    return files;
}

/// Also searches the libraries that `file` needs.
void* foreignSymbolIn(std::string_view file, const char* name)
{
    // NOLINTNEXTLINE(bugprone-suspicious-stringview-data-usage): the view is of a whole C string.
    void* library = file.empty() ? nullptr : dlopen(file.data(), RTLD_LAZY | RTLD_NOLOAD);
    if (!library) {
        return nullptr;
    }
    void* found = symbolIn(library, name);
    dlclose(library);
    return found && !isOurs(found) ? found : nullptr;
}

/// Compares by hand, because a sanitizer's string functions may not be ready.
[[gnu::noinline]] bool mayBeHooked(const char* name)
{
    return (name[0] == 'c' && name[1] == 'l' && name[2] >= 'A' && name[2] <= 'Z') ||
           (name[0] == 'n' && name[1] == 'v' && name[2] == 'r' && name[3] == 't');
}

[[gnu::noinline]] void* hookedLookup(void* library, const char* name, const void* caller)
{
    void* found = symbolIn(library, name);
    if (library == RTLD_DEFAULT && !found) {
        found = foreignSymbolIn(fileAt(caller), name);
    } else if (found && isOurs(found)) {
        // A program may test for a library by looking for its functions, and must not take ours for them.
        found = definitionOf(name, caller);
        library = RTLD_NEXT;
    }
    if (!found) {
        return symbolIn(library, name); // This sets the message that dlerror gives.
    }
    void* hook = name[0] == 'c' ? hookedOpenCl(name, found) : hookedNvrtc(name, found);
    dlerror();
    return hook;
}

} // namespace

void* symbolIn(void* library, const char* name)
{
    // Volatile rules out a tail call, after which RTLD_NEXT would not count from the recorder.
    void* volatile found = realLookup()(library, name);
    return found;
}

std::string_view fileAt(const void* address)
{
    Dl_info place{};
    return dladdr(address, &place) != 0 && place.dli_fname ? place.dli_fname : "";
}

void* libraryAt(const void* address)
{
    const std::string file(fileAt(address));
    return file.empty() ? nullptr : dlopen(file.c_str(), RTLD_LAZY | RTLD_NOLOAD);
}

void* definitionOf(const char* name, const void* caller)
{
    void* found = foreignSymbolIn(fileAt(caller), name);
    found = found ? found : symbolIn(RTLD_NEXT, name);
    // What an interpreter's modules link is not in the global scope. A driver may define OpenCL's functions too, but
    // is loaded after the loader.
    for (const std::string& file : found ? std::vector<std::string>() : loadedFiles()) {
        found = found ? found : foreignSymbolIn(file, name);
    }
    return found;
}

} // namespace ulpscope::recorder

extern "C" void* dlsym(void* handle,
                       const char* name) noexcept // NOLINT(readability-inconsistent-declaration-parameter-name)
{
    using namespace ulpscope::recorder;
    if (handle != RTLD_NEXT && mayBeHooked(name)) {
        return hookedLookup(handle, name, __builtin_return_address(0));
    }
    // This must compile to a jump, since dlsym finds its caller's scope from the return address. A test checks it.
    return realLookup()(handle, name);
}
