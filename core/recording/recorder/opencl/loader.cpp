#include "core/recording/recorder/opencl/loader.h"

#include "core/recording/recorder/interposition.h"

#include <atomic>

namespace ulpscope::recorder {
namespace {

/// A process may hold several loaders. Any will do, since each passes a call on to the driver that owns the object.
constinit std::atomic<void*> loader = nullptr;

void adoptLoaderAt(const void* address)
{
    void* none = nullptr;
    if (!loader) {
        loader.compare_exchange_strong(none, libraryAt(address));
    }
}

} // namespace

void* loaderFunction(const char* name)
{
    if (!loader) {
        adoptLoaderAt(definitionOf(name));
    }
    void* found = loader ? symbolIn(loader, name) : nullptr;
    return found ? found : definitionOf(name);
}

void* hookedOpenCl(std::string_view name, void* found)
{
    // A loader looks up functions in its drivers, and must get the drivers' own.
    const std::string_view file = fileAt(found);
    if (!file.substr(file.rfind('/') + 1).starts_with("libOpenCL")) {
        return found;
    }
    void* hook = symbolIn(libraryAt(reinterpret_cast<void*>(&adoptLoaderAt)), std::string(name).c_str());
    if (hook) {
        adoptLoaderAt(found);
    }
    return hook ? hook : found;
}

} // namespace ulpscope::recorder
