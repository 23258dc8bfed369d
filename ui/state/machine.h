#pragma once

#include "core/devices/driver/discovery.h"
#include "ui/widgets/latest_job.h"

#include <QObject>

namespace ulpscope::ui {

/// The devices that are installed here.
class Machine : public QObject {
    Q_OBJECT

public:
    /// Starts to ask the drivers.
    Machine();

    /// Empty while the drivers are being asked.
    const std::optional<Inventory>& inventory() const { return m_inventory; }
    /// Those of the inventory, and strict IEEE arithmetic.
    const std::vector<Device>& devices() const { return m_devices; }

Q_SIGNALS:
    void discovered();

private:
    void take(Inventory inventory);

    std::optional<Inventory> m_inventory;
    std::vector<Device> m_devices;
    LatestJob m_discovery;
};

} // namespace ulpscope::ui
