#include "tests/support/drivers.h"

#include <QByteArray>
#include <sys/wait.h>

namespace ulpscope::testing {

std::optional<Device> installedDevice(std::string_view platform)
{
    static const Inventory inventory = discoverDevices();
    for (const Device& device : inventory.devices) {
        if (device.id.value.starts_with(platform)) {
            return device;
        }
    }
    return std::nullopt;
}

Environment::Environment(const std::map<std::string, std::string>& variables)
{
    for (const auto& [name, value] : variables) {
        const char* before = std::getenv(name.c_str());
        m_before[name] = before ? std::optional<std::string>(before) : std::nullopt;
        // Qt's functions take the lock under which QTest's watchdog thread reads the environment.
        qputenv(name.c_str(), value.c_str());
    }
}

Environment::~Environment()
{
    for (const auto& [name, value] : m_before) {
        value ? qputenv(name.c_str(), value->c_str()) : qunsetenv(name.c_str());
    }
}

std::string faultDriverPath()
{
    return ULPSCOPE_FAULT_DRIVER;
}

Device faultyDevice()
{
    Device device = installedDevice("pocl").value();
    device.id = DeviceId("faulty");
    device.label = "Faulty CPU";
    device.library = faultDriverPath();
    return device;
}

Device faultyDeviceClaiming(std::map<std::string, std::string> claims)
{
    claims.insert({{"OCL_ICD_VENDORS", faultDriverPath()}, {"OCL_ICD_FILENAMES", ""}});
    const Environment planted(claims);
    return deviceMatching(discoverDevices().devices, "pocl");
}

bool hasChildProcess()
{
    return waitpid(-1, nullptr, WNOHANG) != -1;
}

} // namespace ulpscope::testing
