#pragma once

#include "core/analysis/chart.h"
#include "ui/support/latest_job.h"

#include <QWidget>

namespace ulpscope::ui {

/// Shows the chart of a drift, made again for each size.
class DriftView : public QWidget {
    Q_OBJECT

public:
    DriftView();

    void setDrift(std::shared_ptr<const Drift> drift);
    /// Null until it is made.
    const std::shared_ptr<const Chart>& chart() const { return m_chart; }

protected:
    void paintEvent(QPaintEvent* event) override;
    void resizeEvent(QResizeEvent* event) override;

private:
    void makeChart();

    std::shared_ptr<const Drift> m_drift;
    std::shared_ptr<const Chart> m_chart;
    QString m_problem;
    LatestJob m_charting;
};

} // namespace ulpscope::ui
