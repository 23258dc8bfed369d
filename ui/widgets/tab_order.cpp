#include "ui/widgets/tab_order.h"

#include <QLayout>
#include <QSplitter>
#include <QTabBar>
#include <QTabWidget>

namespace ulpscope::ui {
namespace {

QWidgetList widgetsIn(const QLayout& layout)
{
    QWidgetList widgets;
    for (int place = 0; place < layout.count(); ++place) {
        QLayoutItem* item = layout.itemAt(place);
        widgets << (item->layout() ? widgetsIn(*item->layout()) : QWidgetList{item->widget()});
    }
    return widgets;
}

/// Some may be null.
QWidgetList partsOf(const QWidget& widget)
{
    if (const auto* tabs = qobject_cast<const QTabWidget*>(&widget)) {
        return {tabs->cornerWidget(), tabs->tabBar(), tabs->currentWidget()};
    }
    if (const auto* splitter = qobject_cast<const QSplitter*>(&widget)) {
        QWidgetList panes;
        for (int place = 0; place < splitter->count(); ++place) {
            panes << splitter->handle(place) << splitter->widget(place);
        }
        return panes;
    }
    return widget.layout() ? widgetsIn(*widget.layout()) : widget.findChildren<QWidget*>(Qt::FindDirectChildrenOnly);
}

/// The one that has the focus counts even if Tab would not stop there, or it has just been hidden or disabled.
void addStops(QWidget& widget, const QWidget* focused, QWidgetList& stops)
{
    if (&widget == focused || (widget.isVisible() && widget.isEnabled() && (widget.focusPolicy() & Qt::TabFocus) != 0 &&
                               !widget.focusProxy())) {
        stops << &widget;
    }
    for (QWidget* part : partsOf(widget)) {
        if (part && !part->isWindow()) {
            addStops(*part, focused, stops);
        }
    }
}

} // namespace

bool moveFocus(QWidget& window, bool forwards)
{
    QWidgetList stops;
    addStops(window, window.focusWidget(), stops);
    if (stops.isEmpty()) {
        return false;
    }
    const qsizetype place = stops.indexOf(window.focusWidget());
    const qsizetype next = forwards ? place + 1 : std::max<qsizetype>(place, 0) + stops.size() - 1;
    stops[next % stops.size()]->setFocus(forwards ? Qt::TabFocusReason : Qt::BacktabFocusReason);
    return true;
}

} // namespace ulpscope::ui
