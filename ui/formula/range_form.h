#pragma once

#include "core/measuring/runner/own_formula.h"

#include <QScrollArea>

class QGridLayout;

namespace ulpscope::ui {

/// A row for each input of a formula: its range, its one value, or the file's column that it comes from.
class RangeForm : public QScrollArea {
    Q_OBJECT

public:
    RangeForm();

    void setInputs(const std::vector<Port>& inputs, const OwnFormula& own,
                   const std::map<std::string, std::string>& ranges);

Q_SIGNALS:
    /// As OwnFormula::ranges holds it.
    void rangeChanged(const std::string& input, const std::string& range);

private:
    void addControls(QGridLayout& grid, int row, const std::string& input, const QString& range);
};

} // namespace ulpscope::ui
