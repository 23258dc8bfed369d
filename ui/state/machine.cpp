#include "ui/state/machine.h"

namespace ulpscope::ui {

Machine::Machine()
    : m_discovery([this](const QString& message) { take({{hostDevice()}, {{"OpenCL", message.toStdString()}}}); })
{
    m_discovery.start([](const LatestJob::Context& job) { return discoverDevices({}, job.stop); },
                      std::bind_front(&Machine::take, this));
}

void Machine::take(Inventory inventory)
{
    m_devices = inventory.devices;
    m_devices.push_back(strictDevice());
    m_inventory = std::move(inventory);
    Q_EMIT discovered();
}

} // namespace ulpscope::ui
