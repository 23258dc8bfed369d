#include "tests/support/drivers.h"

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

} // namespace ulpscope::testing
