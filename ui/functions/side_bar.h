#pragma once

#include "ui/state/comparison.h"

#include <QWidget>

class QBoxLayout;
class QComboBox;

namespace ulpscope::ui {

/// As in "-cl-mad-enable" or "No flags".
QString flagsText(const OptionSet& options);

/// An entry of the list of devices.
struct SideChoice {
    Device device;
    bool isOfPort = false;
    QString source; ///< The file that it runs, where there are two.
    std::vector<OptionSet> measuredSets;
};

/// The device and the flags of A and of B.
class SideBar : public QWidget {
    Q_OBJECT

public:
    explicit SideBar(Comparison& comparison);

    /// Offers these in place of all the work's devices; or, given nothing, those again.
    void offer(std::optional<std::vector<SideChoice>> choices);

private:
    void addSide(QBoxLayout& layout, std::size_t side);
    void takeFlags(std::size_t side);
    void listChoices();

    Comparison& m_comparison;
    std::optional<std::vector<SideChoice>> m_offered;
    std::vector<SideChoice> m_listed;
    std::array<QComboBox*, 2> m_devices;
    std::array<QComboBox*, 2> m_flags;
};

} // namespace ulpscope::ui
