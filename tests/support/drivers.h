#pragma once

#include "core/devices/driver/discovery.h"

#include <map>
#include <optional>

namespace ulpscope::testing {

/// The installed device whose id starts with `platform`, such as "pocl".
std::optional<Device> installedDevice(std::string_view platform);

/// Sets environment variables, which workers inherit, for as long as it lives.
class Environment {
public:
    explicit Environment(const std::map<std::string, std::string>& variables);
    Environment(const Environment&) = delete;
    Environment& operator=(const Environment&) = delete;
    ~Environment();

private:
    std::map<std::string, std::optional<std::string>> m_before;
};

std::string faultDriverPath();

/// PoCL behind the fault driver. See tests/fault_driver/fault_driver.cpp for the variables that plant faults.
Device faultyDevice();

/// The fault driver's device as discovery lists it while `claims`, such as FAULT_VERSION, are set.
Device faultyDeviceClaiming(std::map<std::string, std::string> claims);

/// Makes the fault driver compile `replacement` wherever a kernel says `text`.
inline Environment plant(const std::string& text, const std::string& replacement)
{
    return Environment({{"FAULT_TEXT", text}, {"FAULT_REPLACEMENT", replacement}});
}

/// Whether this process has any child, running or not yet waited for.
bool hasChildProcess();

} // namespace ulpscope::testing
