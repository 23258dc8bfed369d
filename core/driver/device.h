#pragma once

#include "core/spec/claims.h"

#include <string>
#include <vector>

namespace ulpscope {

/// Stable between starts and across driver updates, as in "pocl/pthread-haswell-amd-epyc".
using DeviceId = Strong<std::string, struct DeviceTag>;

enum class Api : std::uint8_t { OpenCl, Host };
enum class DeviceKind : std::uint8_t { Cpu, Gpu, Accelerator };

constexpr auto enumNames(Api)
{
    return std::array{"opencl", "host"};
}

constexpr auto enumNames(DeviceKind)
{
    return std::array{"cpu", "gpu", "accelerator"};
}

/// Something that a device advertises, next to what it was seen to do.
struct Observation {
    ScalarType type = ScalarType::Float;
    std::string topic;
    std::string claimed;
    std::string measured;
    bool contradictsClaim = false; ///< It does less than it claims. Doing more is allowed.
};

struct Device {
    DeviceId id;
    std::string label; ///< Short, for sentences and headings, as in "PoCL CPU".
    std::string name;
    std::string platform;
    std::string driverVersion;
    std::string apiVersion;
    std::string languageVersion;
    Api api = Api::OpenCl;
    DeviceKind kind = DeviceKind::Cpu;
    Claims claims;
    std::string note;
    std::vector<Observation> behaviour; ///< Empty until measured.

    /// Where to find it on this machine. A device read from a run file has neither.
    std::string library;
    std::uint32_t index = 0;

    bool has(ScalarType type) const { return !isFloating(type) || claims.types.contains(type); }
};

/// The host's C library, as a control.
Device hostDevice();

} // namespace ulpscope
