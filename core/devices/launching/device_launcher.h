#pragma once

#include "core/devices/driver/worker_process.h"
#include "core/math/spec/option_set.h"
#include "core/records/run/device.h"
#include "core/records/run/launch_output.h"

#include <list>
#include <map>

namespace ulpscope {

struct LaunchOutcome {
    StorageContents storage; ///< All that the kernel may write.
    Seconds time{0};
};

/// Runs whole kernels on one device, from one thread at a time. It keeps the programs that it built last.
class DeviceLauncher {
public:
    DeviceLauncher(Device device, Seconds timeout, std::stop_token stop);

    const Device& device() const { return m_device; }

    /// `text` stands for the launch's source, in the device's language. Throws DeviceFailure or Cancelled.
    LaunchOutcome run(const std::string& text, const OptionSet& options, const Launch& launch);
    /// Builds it anew, for the compiler's log and its code.
    protocol::Reply listingOf(const std::string& text, const OptionSet& options, const Launch& launch);

private:
    WorkerProcess& worker();
    protocol::Build buildOf(const std::string& text, const OptionSet& options, const Launch& launch) const;
    std::uint32_t slotOf(protocol::Build build);

    Device m_device;
    Seconds m_timeout;
    std::stop_token m_stop;
    std::unique_ptr<WorkerProcess> m_worker;
    std::list<protocol::Build> m_built; ///< The last used comes first.
};

} // namespace ulpscope
