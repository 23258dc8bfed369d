#pragma once

#include "core/devices/protocol/protocol.h"
#include "core/records/launch/launch.h"
#include "core/records/launch/omission.h"

/// What passes between `capture` and the recorder, which lives in the program's processes.
namespace ulpscope::spool {

inline constexpr std::uint64_t mostLaunches = 1'000'000;

/// What to keep of a program, and how it may be influenced.
struct Settings {
    std::vector<std::string> kernelPatterns; ///< With a shell's wildcards.
    std::vector<std::uint64_t> launches;     ///< Kept whatever their kernel's count. If given alone, no others are.
    std::uint64_t first = 3;                 ///< Of each kernel.
    std::uint64_t budget = std::uint64_t{1} << 30;
    bool forcesSource = false;
    bool posesAsGpu = false;
    /// The text of the files that the user named. A kernel without source is kept only if its name occurs here.
    std::string givenSource;
};

struct Blob {
    ContentHash hash;
    std::uint64_t size = 0;
};

struct File {
    std::string path;
    Blob text;
};

/// One call of a compiler.
struct Unit {
    std::string name;         ///< Only NVRTC is told one.
    std::vector<Blob> pieces; ///< The source, in the strings that the program passed.
    std::vector<File> includes;
    std::vector<std::string> options; ///< With -D, -U and -I joined to their values.
    std::string folder;               ///< The working folder.
};

struct Program {
    std::vector<Unit> units;
    std::vector<std::string> linkOptions;
};

struct Image {
    std::uint32_t order = 0;
    std::uint32_t channelType = 0;
    std::array<std::uint64_t, 3> size{1, 1, 1};
};

/// The recorder does not know a parameter's type, so it notes all that the bytes may mean.
struct Argument {
    Bytes value;
    std::vector<EmbeddedPointer> pointers;
    std::optional<Image> image;
    std::optional<SamplerBits> sampler;
    std::uint64_t nullBytes = 0; ///< The size that came with no value: local memory, or a null buffer.
};

struct Device : protocol::DeviceRecord {};

struct Started {
    std::string kernel;
    Language language = Language::OpenCl;
    ContentHash program; ///< Of a Program; empty without source.
    ContentHash device;  ///< Of a Device.
    WorkSize global;
    WorkSize local;
    WorkSize offset;
    std::uint64_t sharedBytes = 0;
    Omission omission = Omission::None;
};

struct Inputs {
    std::vector<Argument> arguments;
    std::vector<Blob> storage;
};

struct Outputs {
    std::vector<Blob> storage;
};

/// The launch's data could not be kept after all.
struct Abandoned {
    Omission omission = Omission::None;
    int error = 0; ///< The driver's.
};

/// A line of the log.
struct Entry {
    std::uint64_t launch = 0;
    std::variant<Started, Inputs, Outputs, Abandoned> event;
};

/// The decoders throw std::exception for a text that is not as written.
template <typename Record>
std::string encode(const Record& record);
template <typename Record>
Record decode(std::string_view text);

} // namespace ulpscope::spool
