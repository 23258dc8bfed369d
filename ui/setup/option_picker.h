#pragma once

#include "core/math/spec/option_set.h"

#include <QWidget>

class QPushButton;

namespace ulpscope::ui {

class CheckList;

/// The standard option sets, and those that the user has made by ticking flags, which are kept between starts.
class OptionPicker : public QWidget {
    Q_OBJECT

public:
    OptionPicker();

    std::vector<OptionSet> optionSets() const;
    /// Ticked or not.
    const std::vector<OptionSet>& offeredSets() const { return m_sets; }
    /// Adds CUDA's own sets and flags, which mean nothing where there is no CUDA.
    void offerCuda();

Q_SIGNALS:
    void changed();

private:
    void addSet(const OptionSet& set, bool isTicked);
    void rememberTicks();
    void askForFlags();
    void addOwnSet(const OptionSet& set);
    void removeOwnSet();
    void storeOwnSets() const;

    std::vector<OptionSet> m_sets;
    std::size_t m_firstOwn = standardOptionSets().size();
    QStringList m_tickedLastTime; ///< CUDA's sets come only once the devices are known.
    bool m_offersCuda = false;
    CheckList* m_list;
    QPushButton* m_remove;
};

} // namespace ulpscope::ui
