#pragma once

#include "core/spec/option_set.h"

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

Q_SIGNALS:
    void changed();

private:
    void addSet(const OptionSet& set, bool isTicked);
    void askForFlags();
    void addOwnSet(const OptionSet& set);
    void removeOwnSet();
    void storeOwnSets() const;

    std::vector<OptionSet> m_sets;
    CheckList* m_list;
    QPushButton* m_remove;
};

} // namespace ulpscope::ui
