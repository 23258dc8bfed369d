#pragma once

#include "core/basics/os/libraries.h"

#include <cstdint>
#include <optional>
#include <string>
#include <variant>
#include <vector>

/// What passes between the program and a worker, over a socket of their own because drivers print.
namespace ulpscope::protocol {

/// A worker that is given this library speaks CUDA; any other is an OpenCL driver.
inline constexpr const char* cudaDriver = platform::cudaDriverLibrary;

struct ListDevices {};

struct ListImageFormats {
    std::uint32_t device = 0;
};

/// Builds a program into `slot`, in place of the one that was there.
struct Build {
    std::uint32_t device = 0;
    std::uint32_t slot = 0;
    std::string source;
    std::string options;
    bool wantsListing = false; ///< The reply should hold the build log and the compiled code.
    std::string entry;         ///< For CUDA, a kernel whose name C++ may mangle.
};

/// An image whose rows lie packed. The names are those of an ImageLayout.
struct ImageShape {
    std::string channelType;
    std::uint64_t width = 0;
    std::uint64_t height = 0;
    std::uint64_t depth = 1;
    std::string order = "RGBA";
    std::string kind = "image2d";
    bool isReadToo = false; ///< Although it is an output.
};

struct Argument {
    enum class Kind : std::uint8_t {
        SharedInput,  ///< `size` bytes of shared memory from offset `value`.
        SharedOutput, ///< The same, and brought up to date afterwards.
        Resident,     ///< Buffer number `value` on the device, of at least `size` bytes. It lasts between launches.
        Value,        ///< The low `size` bytes of `value`.
        SharedValue,  ///< A vector or a struct, found as a SharedInput is.
        Local,        ///< `size` bytes of local memory.
        Sampler,      ///< With the CLK_ constants in `value`.
        Null,
    };

    Kind kind = Kind::Value;
    std::uint64_t value = 0;
    std::uint64_t size = 0;
    ImageShape image;          ///< For shared memory that the kernel takes as an image.
    std::uint64_t skipped = 0; ///< How far into the buffer the kernel's pointer leads.
    /// For CUDA, the buffers whose addresses go into a struct, each at its `place` there.
    std::vector<Argument> pointers;
    std::uint64_t place = 0;

    bool isImage() const { return image.width > 0; }
};

/// Sizes that are used just as they are. All but `global` may be empty.
struct Grid {
    std::vector<std::uint64_t> global;
    std::vector<std::uint64_t> local;
    std::vector<std::uint64_t> offset;
    std::uint64_t sharedBytes = 0;
};

struct Launch {
    std::uint32_t slot = 0;
    std::string kernel;
    std::uint64_t workItems = 0;
    std::uint64_t groupSize = 0; ///< Halved until the kernel can take it.
    std::vector<Argument> arguments;
    Grid grid; ///< For a user's kernel, in place of the two sizes.
};

struct Run {
    std::uint64_t sharedSize = 0;
    std::vector<Launch> launches;
};

using Request = std::variant<ListDevices, Build, Run, ListImageFormats>;

struct DeviceRecord {
    std::string name;
    std::string platform;
    std::string driverVersion;
    std::string version;
    std::string languageVersion;
    std::string profile;
    std::uint64_t type = 0;
    std::uint32_t vendorId = 0;
    std::uint64_t floatConfig = 0;
    std::uint64_t doubleConfig = 0;
    std::uint64_t halfConfig = 0;
};

/// A CUDA GPU in OpenCL's terms: it has subnormals, infinities, every rounding mode and a fused multiply-add. `driver`
/// is as in 12020 for CUDA 12.2, and `architecture` is the compute capability times ten.
inline DeviceRecord cudaDeviceRecord(std::string name, int driver, int architecture)
{
    constexpr std::uint64_t gpu = 1 << 2;
    constexpr std::uint64_t ieee = 0x3f;
    constexpr std::uint64_t correctDivideAndSqrt = 0x80;
    const auto text = [](int major, int minor) { return std::to_string(major) + "." + std::to_string(minor); };
    return {.name = std::move(name),
            .platform = "CUDA",
            .driverVersion = text(driver / 1000, driver % 1000 / 10),
            .version = "Compute capability " + text(architecture / 10, architecture % 10),
            .type = gpu,
            .floatConfig = ieee | correctDivideAndSqrt,
            .doubleConfig = ieee};
}

struct ImageFormatRecord {
    std::string order;
    std::string channelType;
    bool isReadable = false;
    bool isWritable = false;
};

struct Reply {
    std::string error; ///< Empty on success.
    bool isBuildError = false;
    bool isUnsupported = false; ///< The device declines a size or a format.
    std::string libraryPath;
    std::vector<DeviceRecord> devices;
    std::vector<double> launchSeconds;
    bool isProfiled = true; ///< Otherwise those are shares of the time that the whole request took.
    std::vector<ImageFormatRecord> imageFormats;
    std::string advice; ///< What to install, if devices are there but cannot be used.
    std::string buildLog;
    std::string assembly; ///< Empty if the driver's compiled code is not text.
};

std::string encode(const Request& request);
std::string encode(const Reply& reply);
Request decodeRequest(const std::string& message);
Reply decodeReply(const std::string& message);

/// Messages go one to a line. These fail, rather than raise a signal, when the other end has gone.
bool send(int socket, const std::string& message);
std::optional<std::string> receive(int socket);

} // namespace ulpscope::protocol
