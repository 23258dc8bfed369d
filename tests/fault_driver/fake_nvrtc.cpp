// Stands in for NVRTC 12.8 or 13.0, according to MAJOR_VERSION. Every compilation fails, with its options as the log.
#include <algorithm>
#include <string>
#include <vector>

namespace {

std::string programLog;

std::vector<int> architectures()
{
    std::vector<int> known{50, 52, 60, 61, 70, 75, 80, 86, 89, 90, 100, 120};
    std::erase_if(known, [](int architecture) { return MAJOR_VERSION >= 13 && architecture < 75; });
    return known;
}

} // namespace

extern "C" {

int nvrtcVersion(int* major, int* minor)
{
    *major = MAJOR_VERSION;
    *minor = MAJOR_VERSION == 12 ? 8 : 0;
    return 0;
}

int nvrtcGetNumSupportedArchs(int* count)
{
    *count = static_cast<int>(architectures().size());
    return 0;
}

int nvrtcGetSupportedArchs(int* supported)
{
    std::ranges::copy(architectures(), supported);
    return 0;
}

int nvrtcCreateProgram(void**, const char*, const char*, int, const char* const*, const char* const*)
{
    return 0;
}

int nvrtcCompileProgram(void*, int count, const char* const* options)
{
    programLog.clear();
    for (int i = 0; i < count; ++i) {
        programLog += std::string(options[i]) + " ";
    }
    constexpr int compilationFailed = 6;
    return compilationFailed;
}

int nvrtcGetProgramLogSize(void*, std::size_t* size)
{
    *size = programLog.size();
    return 0;
}

int nvrtcGetProgramLog(void*, char* log)
{
    std::ranges::copy(programLog, log);
    return 0;
}

int nvrtcDestroyProgram(void**)
{
    return 0;
}
}
