#include "ui/widgets/divider_keys.h"

#include <QKeyEvent>
#include <QPainter>
#include <QSplitter>

namespace ulpscope::ui {
namespace {

constexpr int pixelsPerKey = 24;

void move(QSplitterHandle& divider, int pixels)
{
    QSplitter& splitter = *divider.splitter();
    const int place = splitter.indexOf(&divider);
    QList<int> sizes = splitter.sizes();
    sizes[place - 1] += pixels;
    sizes[place] -= pixels;
    // A size of 0 would fold the pane away.
    if (sizes[place - 1] > 0 && sizes[place] > 0) {
        splitter.setSizes(sizes);
        Q_EMIT splitter.splitterMoved(divider.orientation() == Qt::Horizontal ? divider.x() : divider.y(), place);
    }
}

} // namespace

DividerKeys::DividerKeys(QWidget& window) : QObject(&window), m_window(window) {}

void DividerKeys::takeNext()
{
    QList<QSplitterHandle*> dividers = m_window.findChildren<QSplitterHandle*>();
    dividers.removeIf([](const QSplitterHandle* divider) { return !divider->isVisible(); });
    if (dividers.isEmpty()) {
        return;
    }
    const qsizetype place = dividers.indexOf(m_window.focusWidget());
    if (place < 0) {
        m_earlierFocus = m_window.focusWidget();
    }
    QSplitterHandle* next = dividers[(place + 1) % dividers.size()];
    next->setAccessibleName(tr("Divider between panes"));
    next->installEventFilter(this);
    next->setFocus(Qt::ShortcutFocusReason);
}

bool DividerKeys::eventFilter(QObject* watched, QEvent* event)
{
    // A divider that is being destroyed still gets events.
    auto* found = qobject_cast<QSplitterHandle*>(watched);
    if (!found) {
        return false;
    }
    QSplitterHandle& divider = *found;
    if (event->type() == QEvent::FocusIn || event->type() == QEvent::FocusOut) {
        divider.update();
    }
    if (event->type() == QEvent::Paint && divider.hasFocus()) {
        QPainter(&divider).fillRect(divider.rect(), divider.palette().highlight());
        return true;
    }
    if (event->type() != QEvent::KeyPress) {
        return false;
    }
    switch (static_cast<QKeyEvent*>(event)->key()) {
    case Qt::Key_Left:
    case Qt::Key_Up: move(divider, -pixelsPerKey); return true;
    case Qt::Key_Right:
    case Qt::Key_Down: move(divider, pixelsPerKey); return true;
    case Qt::Key_Return:
    case Qt::Key_Enter:
    case Qt::Key_Escape:
        divider.clearFocus();
        if (m_earlierFocus) {
            m_earlierFocus->setFocus();
        }
        return true;
    default: return false;
    }
}

} // namespace ulpscope::ui
