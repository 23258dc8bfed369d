#pragma once

#include "ui/state/comparison.h"

#include <QWidget>

class QBoxLayout;
class QComboBox;

namespace ulpscope::ui {

/// As in "-cl-mad-enable" or "No flags".
QString flagsText(const OptionSet& options);

/// The device and the flags of A and of B.
class SideBar : public QWidget {
    Q_OBJECT

public:
    explicit SideBar(Comparison& comparison);

private:
    void addSide(QBoxLayout& layout, std::size_t side);
    void takeFlags(std::size_t side);
    void listChoices();

    Comparison& m_comparison;
    std::array<QComboBox*, 2> m_devices;
    std::array<QComboBox*, 2> m_flags;
};

} // namespace ulpscope::ui
