#pragma once

#include "core/records/run/run.h"
#include "ui/state/machine.h"

#include <QWidget>

class QLabel;

namespace ulpscope::ui {

class Card;

/// A card for each installed device, with what the quick check found. A click shows all about the device.
class DeviceCards : public QWidget {
    Q_OBJECT

public:
    explicit DeviceCards(const Machine& machine);

    void setQuickCheck(std::shared_ptr<const Run> run);

private:
    void addCards();
    void showDevice(const Device& device);

    const Machine& m_machine;
    QLabel* m_waiting;
    std::vector<Card*> m_cards; ///< For each device of the inventory.
    std::shared_ptr<const Run> m_quickCheck;
    LatestJob m_observing;
};

} // namespace ulpscope::ui
