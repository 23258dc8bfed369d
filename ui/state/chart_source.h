#pragma once

#include "core/results/chart/focus.h"

#include <QObject>

namespace ulpscope::ui {

/// What a chart's view shows, and whom it tells of zooms and clicks.
class ChartSource : public QObject {
    Q_OBJECT

public:
    /// Null while there is nothing to draw.
    virtual const std::shared_ptr<const Chart>& chart() const = 0;
    /// Whether the chart is that of an earlier question.
    virtual bool isStale() const = 0;
    virtual const ChartChoices& choices() const = 0;
    virtual const Focus& focus() const = 0;

    virtual void setChoices(const ChartChoices& choices) = 0;
    virtual void zoomTo(const Zoom& ranges) = 0;
    virtual void zoomOut() = 0;
    virtual void drill(Focus focus) = 0;

Q_SIGNALS:
    void chartChanged();
    void listChanged();
};

} // namespace ulpscope::ui
