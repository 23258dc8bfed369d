// The chart view's pointer for the keyboard.

#include "ui/chart/chart_view.h"

#include <QKeyEvent>
#include <QPainter>

namespace ulpscope::ui {

void ChartView::focusInEvent(QFocusEvent* event)
{
    if (event->reason() == Qt::TabFocusReason || event->reason() == Qt::BacktabFocusReason) {
        setPointer(KeyPointer());
    }
}

void ChartView::focusOutEvent(QFocusEvent*)
{
    setPointer(std::nullopt);
}

void ChartView::keyPressEvent(QKeyEvent* event)
{
    if (m_frames.empty()) {
        QWidget::keyPressEvent(event);
        return;
    }
    KeyPointer pointer = m_pointer.value_or(KeyPointer());
    const double stride = event->modifiers().testFlag(Qt::ShiftModifier) ? 0.1 : 0.01;
    QPointF& position = pointer.position;
    switch (event->key()) {
    case Qt::Key_Left: position.rx() -= stride; break;
    case Qt::Key_Right: position.rx() += stride; break;
    case Qt::Key_Up: position.ry() += 4 * stride; break;
    case Qt::Key_Down: position.ry() -= 4 * stride; break;
    case Qt::Key_Home: position.setX(0); break;
    case Qt::Key_End: position.setX(1); break;
    case Qt::Key_PageDown: pointer.panel = (pointer.panel + 1) % m_frames.size(); break;
    case Qt::Key_PageUp: pointer.panel = (pointer.panel + m_frames.size() - 1) % m_frames.size(); break;
    case Qt::Key_Minus: m_explorer.zoomOut(); return;
    case Qt::Key_Plus:
    case Qt::Key_Equal:
        setPointer(pointer);
        zoomAroundPointer();
        return;
    case Qt::Key_Return:
    case Qt::Key_Enter: drillAt(pointer.panel, m_frames[pointer.panel].pointAt(position.x(), position.y())); break;
    default: QWidget::keyPressEvent(event); return;
    }
    position = {std::clamp(position.x(), 0.0, 1.0), std::clamp(position.y(), 0.0, 1.0)};
    setPointer(pointer);
}

void ChartView::setPointer(const std::optional<KeyPointer>& pointer)
{
    const bool wasKeyed = isKeyed();
    m_pointer = pointer;
    if (m_pointer && !m_frames.empty()) {
        m_pointer->panel = std::min(m_pointer->panel, m_frames.size() - 1);
        hover(targetAt(m_frames[m_pointer->panel].pointAt(m_pointer->position.x(), m_pointer->position.y())));
    } else if (wasKeyed) {
        hover(std::nullopt);
    }
    update();
    if (isKeyed() != wasKeyed) {
        Q_EMIT focusChanged();
    }
}

/// To a quarter of the view, with the pointer kept on its input.
void ChartView::zoomAroundPointer()
{
    constexpr double share = 0.25;
    const PlotFrame& frame = m_frames[m_pointer->panel];
    const QPointF from = m_pointer->position * (1 - share);
    const Zoom ranges = rangesIn(m_pointer->panel, frame.pointAt(from.x(), from.y()),
                                 frame.pointAt(from.x() + share, from.y() + share));
    if (!ranges.empty() && !frame.data.isEmpty()) {
        m_explorer.zoomTo(ranges);
    }
}

void ChartView::paintPointer(QPainter& painter) const
{
    const PlotFrame& frame = m_frames[m_pointer->panel];
    const QPointF point = frame.pointAt(m_pointer->position.x(), m_pointer->position.y());
    painter.setPen(QPen(palette().highlight().color(), 1, Qt::DashLine));
    painter.drawLine(QLineF(point.x(), frame.whole.top(), point.x(), frame.whole.bottom()));
    painter.drawLine(QLineF(frame.whole.left(), point.y(), frame.whole.right(), point.y()));
}

} // namespace ulpscope::ui
