#pragma once

#include "ui/state/explorer.h"

#include <QSplitter>

namespace ulpscope::ui {

class ChartPane;
class InputPane;
class MatrixPane;

/// The matrix above the chart above the inputs, and how they share the height.
class ResultPanes : public QSplitter {
    Q_OBJECT

public:
    ResultPanes(Session& session, Explorer& explorer);

    MatrixPane& matrix() const { return *m_matrix; }
    ChartPane& chart() const { return *m_chart; }
    InputPane& inputs() const { return *m_inputs; }

private:
    void resizeEvent(QResizeEvent* event) override;
    void share();

    MatrixPane* m_matrix;
    ChartPane* m_chart;
    InputPane* m_inputs;
    bool m_isSharedByUser = false;
};

} // namespace ulpscope::ui
