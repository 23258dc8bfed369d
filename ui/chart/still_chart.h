#pragma once

#include "core/results/chart/chart.h"
#include "ui/widgets/latest_job.h"

#include <QWidget>

namespace ulpscope::ui {

/// Shows a chart that is only looked at. It is made again for each size, and only while it can be seen.
class StillChart : public QWidget {
    Q_OBJECT

public:
    /// Called on another thread, with the size to fill.
    using Maker = std::function<Chart(const ChartChoices&, const std::stop_token&)>;

    StillChart(const QString& name, const QString& purpose);

    /// Without a maker, it shows the message.
    void display(Maker make, const QString& message = {});
    /// Null until it is made.
    const std::shared_ptr<const Chart>& chart() const { return m_chart; }

protected:
    void paintEvent(QPaintEvent* event) override;
    void resizeEvent(QResizeEvent* event) override;
    void showEvent(QShowEvent* event) override;

private:
    void makeChart();

    Maker m_make;
    std::shared_ptr<const Chart> m_chart;
    QString m_message;
    LatestJob m_charting;
};

} // namespace ulpscope::ui
