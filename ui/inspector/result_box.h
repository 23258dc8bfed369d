#pragma once

#include "core/records/run/explanation.h"
#include "core/results/inspection/drill_down.h"
#include "ui/state/saved_work.h"

#include <QWidget>

class QLabel;

namespace ulpscope::ui {

/// What A and B give for one input, beside the exact value, and their bits with those that differ marked.
class ResultBox : public QWidget {
public:
    ResultBox();

    void display(const ChartData& charted, const DrillDown& list, const InputRow& row);
    void display(const Explanation& explanation, const std::array<Side, 2>& sides);
    void clear();

private:
    struct Reading {
        Row values;
        std::string remark; ///< Its error, or why it has no values.
    };

    void render();

    std::array<Reading, 2> m_sides;
    std::vector<std::string> m_exact;
    QLabel* m_values;
    QLabel* m_bitsHeading;
    QLabel* m_bits;
};

} // namespace ulpscope::ui
