#pragma once

#include "core/devices/driver/discovery.h"

#include <QWidget>

class QLabel;
class QPushButton;

namespace ulpscope::ui {

class CheckList;

/// The machine's devices, the drivers that failed, and what to install.
class DevicePicker : public QWidget {
    Q_OBJECT

public:
    DevicePicker();

    void setInventory(Inventory inventory);
    /// The ticked devices. A single one gets the C library beside it, so that there is something to compare with.
    std::vector<Device> devices() const;

Q_SIGNALS:
    void changed();
    void detailsRequested(const ulpscope::Device& device);
    void failureRequested(const QString& message);

private:
    void requestDetails();
    void noteTicks();

    Inventory m_inventory;
    QStringList m_unticked; ///< By id. It keeps those that are missing today.
    CheckList* m_list;
    QPushButton* m_details;
    QLabel* m_advice;
};

} // namespace ulpscope::ui
