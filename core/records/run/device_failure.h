#pragma once

#include "core/basics/base/enum_names.h"

#include <cstdint>
#include <stdexcept>

namespace ulpscope {

enum class Status : std::uint8_t { Ok, Unsupported, BuildFailed, Crashed, Timeout, Cancelled };

constexpr auto enumNames(Status)
{
    return std::array{"ok", "unsupported", "build-failed", "crashed", "timeout", "cancelled"};
}

/// A device could not do what was asked. It costs the cell in hand and nothing else.
class DeviceFailure : public std::runtime_error {
public:
    DeviceFailure(Status status, const std::string& message) : std::runtime_error(message), m_status(status) {}
    Status status() const { return m_status; }

private:
    Status m_status;
};

} // namespace ulpscope
