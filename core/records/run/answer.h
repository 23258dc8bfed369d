#pragma once

#include "core/records/run/device.h"

#include <vector>

namespace ulpscope {

/// What one question to some devices found, such as an explanation. It holds facts, and no sentences. Each kind is
/// worded and stored by its folder in core/results/answers.
struct Answer {
    std::vector<Device> devices;

    virtual ~Answer() = default;

    const Device& operator[](const DeviceId& id) const { return deviceWithId(devices, id); }
};

} // namespace ulpscope
