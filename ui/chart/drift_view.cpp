#include "ui/chart/drift_view.h"

#include "core/analysis/drift_chart.h"
#include "core/base/parallel.h"
#include "ui/chart/chart_painter.h"

#include <QPainter>

namespace ulpscope::ui {

DriftView::DriftView()
    : m_charting([this](const QString& message) {
          m_problem = message;
          update();
      })
{
    setObjectName("driftChart");
    setAccessibleName(tr("Chart of the drift"));
    setMinimumHeight(170);
}

void DriftView::setDrift(std::shared_ptr<const Drift> drift)
{
    m_drift = std::move(drift);
    m_chart.reset();
    m_problem.clear();
    makeChart();
}

void DriftView::makeChart()
{
    if (!m_drift) {
        m_charting.drop();
        return;
    }
    const ChartChoices choices{.width = static_cast<std::size_t>(width()),
                               .height = static_cast<std::size_t>(height())};
    m_charting.start(
        [drift = m_drift, choices](const LatestJob::Context& job) {
            throwIfStopped(job.stop);
            Chart chart = driftChart(drift, choices);
            // The page says both already.
            chart.title.clear();
            chart.caption.clear();
            return std::make_shared<const Chart>(std::move(chart));
        },
        [this](std::shared_ptr<const Chart> chart) {
            m_chart = std::move(chart);
            update();
        });
}

void DriftView::resizeEvent(QResizeEvent*)
{
    makeChart();
}

void DriftView::paintEvent(QPaintEvent*)
{
    QPainter painter(this);
    if (m_chart) {
        paintChart(painter, *m_chart, size(), ChartTheme::onScreen(palette(), font()), Setting::InWindow);
    } else {
        painter.drawText(rect(), Qt::AlignCenter, m_problem);
    }
}

} // namespace ulpscope::ui
