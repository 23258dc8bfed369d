#include "ui/window/result_panes.h"

#include "ui/chart/chart_pane.h"
#include "ui/inputs/input_pane.h"
#include "ui/matrix/matrix_pane.h"
#include "ui/widgets/remembered.h"

#include <QAction>

namespace ulpscope::ui {

ResultPanes::ResultPanes(Session& session, Explorer& explorer)
    : QSplitter(Qt::Vertical),
      m_matrix(new MatrixPane(session, explorer)),
      m_chart(new ChartPane(session, explorer)),
      m_inputs(new InputPane(explorer))
{
    addWidget(m_matrix);
    addWidget(m_chart);
    addWidget(m_inputs);
    setChildrenCollapsible(false);
    remember(*this, "result-panes");
    connect(this, &QSplitter::splitterMoved, this, [this] { m_isSharedByUser = true; });
    connect(&session, &Session::runReplaced, this, &ResultPanes::share);
    connect(m_chart->enlargeAction(), &QAction::toggled, this, [this](bool isAlone) {
        m_matrix->setHidden(isAlone);
        m_inputs->setHidden(isAlone);
        share();
    });
}

void ResultPanes::resizeEvent(QResizeEvent* event)
{
    QSplitter::resizeEvent(event);
    share();
}

/// A matrix of a few rows shows them all, and leaves the rest of its room to the others.
void ResultPanes::share()
{
    if (m_isSharedByUser) {
        return;
    }
    const int room = height() - 2 * handleWidth();
    const int top = m_matrix->fullHeight() <= room * 37 / 100 ? m_matrix->fullHeight() : room * 30 / 100;
    const int bottom = (room - top) * 35 / 100;
    setSizes({top, room - top - bottom, bottom});
}

} // namespace ulpscope::ui
