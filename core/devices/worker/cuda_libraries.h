#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <stdexcept>
#include <string>
#include <utility>

/// The little of CUDA's driver API and NVRTC that the worker calls, by name at run time, so that the project builds
/// without the toolkit. Both keep their binary interface from one release to the next.
namespace ulpscope::cuda {

using Handle = void*;
using DevicePointer = std::uint64_t;
using TextureObject = std::uint64_t;

enum class Attribute : int { MajorCapability = 75, MinorCapability = 76 };
enum class ArrayFormat : int { SignedInt32 = 0x0a, Float = 0x20 };

/// CUDA_RESOURCE_DESC, for a pitched 2-D array in device memory.
struct ResourceDescription {
    int type = 3;
    DevicePointer memory = 0;
    ArrayFormat format = ArrayFormat::Float;
    unsigned channels = 4;
    std::size_t width = 0;
    std::size_t height = 0;
    std::size_t pitch = 0;
    std::array<std::byte, 96> rest{};
};
static_assert(sizeof(ResourceDescription) == 144);

/// CUDA_TEXTURE_DESC, for clamped, unfiltered reads that convert nothing.
struct TextureDescription {
    std::array<int, 3> addressModes{1, 1, 1};
    int filterMode = 0;
    unsigned flags = 1;
    std::array<std::byte, 84> rest{};
};
static_assert(sizeof(TextureDescription) == 104);

/// There is no CUDA on this machine, which is nothing to report.
class Absent : public std::runtime_error {
public:
    using std::runtime_error::runtime_error;
};

class Library {
public:
    explicit Library(Handle handle) : m_handle(handle) {}

    /// Returns the function's status, which is 0 for success.
    template <typename... Arguments>
    int attempt(const char* function, Arguments... arguments) const
    {
        return reinterpret_cast<int (*)(Arguments...)>(symbol(function))(arguments...);
    }

    /// Throws std::runtime_error.
    template <typename... Arguments>
    void call(const char* function, Arguments... arguments) const
    {
        check(function, attempt(function, arguments...));
    }

    void check(const char* function, int status) const;

    Handle handle() const { return m_handle; }

private:
    void* symbol(const char* name) const;

    Handle m_handle;
};

/// Loaded and initialised. Throws Absent, or std::runtime_error if it is there but does not work.
Library loadDriver();

/// Major and minor.
using Version = std::pair<int, int>;

std::string versionText(Version version);
Version versionOf(const Library& compiler);

/// The first NVRTC whose code runs on this GPU under this version of the driver's CUDA. `architecture` is the compute
/// capability times ten. ULPSCOPE_NVRTC replaces the usual places. Throws std::runtime_error, saying what to install.
Library loadCompiler(int architecture, Version driver);

struct Compiled {
    std::string image; ///< Empty if it failed.
    std::string ptx;
    std::string log;
    std::string entry; ///< The mangled name of the kernel that was asked for.
};

/// `compiler` must come from loadCompiler() for the same architecture.
Compiled compile(const Library& compiler, const std::string& source, const std::string& options, int architecture,
                 const std::string& entry = "");

} // namespace ulpscope::cuda
