#include "ui/setup/device_picker.h"

#include "core/basics/base/text.h"
#include "ui/setup/check_list.h"
#include "ui/widgets/look.h"
#include "ui/widgets/remembered.h"
#include "ui/widgets/text.h"

#include <QBoxLayout>
#include <QLabel>
#include <QPushButton>

namespace ulpscope::ui {

DevicePicker::DevicePicker()
    : m_list(new CheckList(tr("Devices"))), m_details(new QPushButton(tr("Details…"))), m_advice(plainLabel())
{
    m_list->setObjectName("devices");
    m_list->addItem(tr("Asking the drivers…"));
    m_list->setFixedHeight(3 * m_list->sizeHintForRow(0));
    m_details->setObjectName("deviceDetails");
    m_details->setEnabled(false);
    m_advice->setObjectName("advice");
    m_advice->setWordWrap(true);
    m_advice->setTextInteractionFlags(Qt::TextSelectableByMouse);
    m_advice->hide();
    stack(*this, sideBySide({headingLabel(tr("This machine")), nullptr, m_details}), m_list)->addWidget(m_advice);

    m_details->setAccessibleName(tr("Details of the device"));
    remember(
        *this, "unticked-devices", [this] { return m_unticked; },
        [this](const QVariant& ids) {
            m_unticked = ids.toStringList();
            if (m_details->isEnabled()) {
                setInventory(m_inventory);
            }
        });
    connect(m_list, &QListWidget::itemChanged, this, &DevicePicker::noteTicks);
    connect(m_list, &QListWidget::itemDoubleClicked, this, &DevicePicker::requestDetails);
    connect(m_details, &QPushButton::clicked, this, &DevicePicker::requestDetails);
}

void DevicePicker::setInventory(Inventory inventory)
{
    constexpr int mostRows = 7;
    m_inventory = std::move(inventory);
    m_list->clear();
    for (const Device& device : m_inventory.devices) {
        m_list->add(qt(device.label) + (device.api == Api::Host ? tr(" (control)") : QString()),
                    plainToolTip(device.name + "\n" + device.platform + " " + device.driverVersion),
                    !m_unticked.contains(qt(device.id.value)));
    }
    for (const DriverError& error : m_inventory.driverErrors) {
        auto* row =
            new QListWidgetItem(style()->standardIcon(QStyle::SP_MessageBoxWarning),
                                qt(error.driver).section('/', -1) + ": " + qt(error.message).simplified(), m_list);
        row->setToolTip(plainToolTip(error.driver + "\n" + error.message));
    }
    m_list->setCurrentRow(0, QItemSelectionModel::NoUpdate);
    m_list->setFixedHeight(std::min(m_list->count(), mostRows) * m_list->sizeHintForRow(m_list->count() - 1) + 10);
    m_details->setEnabled(true);
    m_advice->setText(qt(join(m_inventory.advice, "\n")));
    m_advice->setVisible(!m_inventory.advice.empty());
    Q_EMIT changed();
}

std::vector<Device> DevicePicker::devices() const
{
    std::vector<Device> ticked = m_list->tickedOf(m_inventory.devices);
    if (ticked.size() == 1 && ticked.front().api != Api::Host) {
        ticked.push_back(hostDevice());
    }
    return ticked;
}

void DevicePicker::noteTicks()
{
    for (int row = 0; row < m_list->count() && row < std::ssize(m_inventory.devices); ++row) {
        const QString id = qt(m_inventory.devices[row].id.value);
        m_unticked.removeAll(id);
        if (m_list->item(row)->checkState() != Qt::Checked) {
            m_unticked << id;
        }
    }
    Q_EMIT changed();
}

void DevicePicker::requestDetails()
{
    const auto row = static_cast<std::size_t>(std::max(m_list->currentRow(), 0));
    if (row < m_inventory.devices.size()) {
        Q_EMIT detailsRequested(m_inventory.devices[row]);
    } else if (!m_inventory.driverErrors.empty()) {
        const DriverError& error = m_inventory.driverErrors[row - m_inventory.devices.size()];
        Q_EMIT failureRequested(tr("The driver %1 failed.\n\n%2").arg(qt(error.driver), qt(error.message)));
    }
}

} // namespace ulpscope::ui
