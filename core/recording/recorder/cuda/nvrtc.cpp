// The hooks that tie the code which NVRTC compiles to its source. CUPTI does not report these calls.
#include "core/recording/recorder/compilation.h"
#include "core/recording/recorder/cuda/images.h"
#include "core/recording/recorder/handle_table.h"
#include "core/recording/recorder/interposition.h"
#include "core/recording/recorder/recording.h"

namespace ulpscope::recorder {
namespace {

struct NvrtcProgram {
    spool::Unit unit;
    ContentHash built;
};

HandleTable<NvrtcProgram>& nvrtcPrograms()
{
    static auto* const table = new HandleTable<NvrtcProgram>;
    return *table;
}

int createProgram(void* real, void** program, const char* source, const char* name, int count,
                  const char* const* headers, const char* const* headerNames)
{
    using Function = int(void**, const char*, const char*, int, const char* const*, const char* const*);
    const int status = reinterpret_cast<Function*>(real)(program, source, name, count, headers, headerNames);
    ifRecording([&](const spool::Spool& spool) {
        if (status == 0) {
            nvrtcPrograms().erase(*program);
            spool::Unit unit{name ? name : "", {spool.store(source)}};
            for (int i = 0; i < count; ++i) {
                unit.includes.push_back({headerNames[i], spool.store(headers[i])});
            }
            nvrtcPrograms().put(*program, {std::move(unit)});
        }
    });
    return status;
}

int compileProgram(void* real, void* program, int count, const char* const* options)
{
    const int status = reinterpret_cast<int (*)(void*, int, const char* const*)>(real)(program, count, options);
    ifRecording([&](const spool::Spool& spool) {
        if (std::optional<NvrtcProgram> state = status == 0 ? nvrtcPrograms().find(program) : std::nullopt) {
            const spool::Program whole{{compiledUnit(spool, state->unit, {options, options + count}, Language::Cuda)}};
            state->built = spool.store(spool::encode(whole)).hash;
            nvrtcPrograms().put(program, std::move(*state));
        }
    });
    return status;
}

int getCode(void* real, void* program, char* code)
{
    const int status = reinterpret_cast<int (*)(void*, char*)>(real)(program, code);
    ifRecording([&](const spool::Spool& spool) {
        const ContentHash built = nvrtcPrograms()[program].built;
        // For a virtual architecture the cubin is empty, and `code` may then point at nothing.
        std::size_t size = 1;
        void* library = libraryAt(real);
        if (real == symbolIn(library, "nvrtcGetCUBIN")) {
            reinterpret_cast<int (*)(void*, std::size_t*)>(symbolIn(library, "nvrtcGetCUBINSize"))(program, &size);
        }
        if (status == 0 && size > 0 && !built.value.empty() && !extentOfImage(code).empty()) {
            spool.noteOrigin(extentOfImage(code), built);
        }
    });
    return status;
}

/// What dlsym gives for one function. A process may hold two versions of NVRTC, whose programs must not be mixed, so
/// only the first that is looked up is hooked.
template <auto Hook, int Number>
struct LookedUp;

template <typename... Arguments, int (*Hook)(void*, Arguments...), int Number>
struct LookedUp<Hook, Number> {
    static inline constinit std::atomic<void*> real = nullptr;

    static int call(Arguments... arguments) { return Hook(real, arguments...); }

    static void* inPlaceOf(void* found)
    {
        void* known = nullptr;
        const bool isFirst = real.compare_exchange_strong(known, found) && libraryAt(found);
        return isFirst || known == found ? reinterpret_cast<void*>(&call) : found;
    }
};

} // namespace

void* hookedNvrtc(std::string_view name, void* found)
{
    return name == "nvrtcCreateProgram"    ? LookedUp<createProgram, 0>::inPlaceOf(found)
           : name == "nvrtcCompileProgram" ? LookedUp<compileProgram, 0>::inPlaceOf(found)
           : name == "nvrtcGetCUBIN"       ? LookedUp<getCode, 0>::inPlaceOf(found)
           : name == "nvrtcGetPTX"         ? LookedUp<getCode, 1>::inPlaceOf(found)
                                           : found;
}

extern "C" {

int nvrtcCreateProgram(void** program, const char* source, const char* name, int count, const char* const* headers,
                       const char* const* headerNames)
{
    return createProgram(definitionOf(__func__, __builtin_return_address(0)), program, source, name, count, headers,
                         headerNames);
}

int nvrtcCompileProgram(void* program, int count, const char* const* options)
{
    return compileProgram(definitionOf(__func__, __builtin_return_address(0)), program, count, options);
}

int nvrtcGetCUBIN(void* program, char* code)
{
    return getCode(definitionOf(__func__, __builtin_return_address(0)), program, code);
}

int nvrtcGetPTX(void* program, char* code)
{
    return getCode(definitionOf(__func__, __builtin_return_address(0)), program, code);
}
}

} // namespace ulpscope::recorder
