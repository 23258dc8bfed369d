#include "ui/chart/still_chart.h"

#include "core/basics/base/parallel.h"
#include "ui/chart/chart_painter.h"

#include <QPainter>

namespace ulpscope::ui {

StillChart::StillChart(const QString& name, const QString& purpose)
    : m_charting([this](const QString& message) { display({}, message); })
{
    setObjectName(name);
    setAccessibleName(purpose);
    setMinimumHeight(170);
}

void StillChart::display(Maker make, const QString& message)
{
    m_make = std::move(make);
    m_message = message;
    if (!m_make || !isVisible()) {
        m_chart.reset();
        update();
    }
    makeChart();
}

void StillChart::makeChart()
{
    if (!m_make || !isVisible()) {
        m_charting.drop();
        return;
    }
    const ChartChoices choices{.width = static_cast<std::size_t>(width()),
                               .height = static_cast<std::size_t>(height())};
    m_charting.start(
        [make = m_make, choices](const LatestJob::Context& job) {
            throwIfStopped(job.stop);
            return std::make_shared<const Chart>(make(choices, job.stop));
        },
        [this](std::shared_ptr<const Chart> chart) {
            m_chart = std::move(chart);
            update();
        });
}

void StillChart::resizeEvent(QResizeEvent*)
{
    makeChart();
}

void StillChart::showEvent(QShowEvent*)
{
    makeChart();
}

void StillChart::paintEvent(QPaintEvent*)
{
    QPainter painter(this);
    if (m_chart) {
        paintChart(painter, *m_chart, size(), ChartTheme::onScreen(palette(), font()), Setting::Embedded);
    } else {
        painter.fillRect(rect(), palette().base());
        painter.drawText(rect().marginsRemoved({20, 8, 20, 8}), Qt::AlignCenter | Qt::TextWordWrap, m_message);
    }
}

} // namespace ulpscope::ui
