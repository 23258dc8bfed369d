#pragma once

#include "core/devices/backend/backend.h"
#include "core/devices/driver/worker_process.h"

#include <map>

namespace ulpscope {

/// Keeps a worker alive for one device, and remembers what has been built in it.
class DevicePrograms {
public:
    /// The worker holds one program for each purpose.
    enum class Purpose : std::uint8_t { Batch, Single, Feeder, Helper };

    DevicePrograms(Device device, Seconds timeout, std::stop_token stop);

    const Device& device() const { return m_device; }
    /// Starts a new worker if the last one has died.
    WorkerProcess& worker();

    void expect(std::span<const Kernel> kernels);
    /// A launch of the kernel, still without size and arguments. Builds whatever it needs.
    protocol::Launch launchOf(const Kernel& kernel);
    /// The same for a kernel of ours, which is never built with the options under test.
    protocol::Launch helperLaunch(Purpose purpose, const std::string& source, const std::string& name);

    /// Launches run in order. `finish` waits for them, and gives each one's time on the device.
    void start(std::vector<protocol::Launch> launches);
    protocol::Reply finish();
    protocol::Reply run(std::vector<protocol::Launch> launches);

    const DeviceTime& timeSpent() const { return m_time; }
    /// Many drivers finish compiling at a kernel's first launch.
    void countAsBuilding(Seconds partOfRunning);

private:
    protocol::Launch build(Purpose purpose, const std::string& kernels, const OptionSet& options,
                           const std::string& name);

    Device m_device;
    Seconds m_timeout;
    std::stop_token m_stop;
    std::unique_ptr<WorkerProcess> m_worker;
    std::map<Purpose, std::pair<std::string, OptionSet>> m_built;
    std::vector<Kernel> m_batch;
    DeviceTime m_time;
};

} // namespace ulpscope
