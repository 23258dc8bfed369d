#pragma once

#include "core/results/chart/focus.h"
#include "ui/state/session.h"

namespace ulpscope::ui {

/// What is being looked at in the session's run: selection, then study, then chart, then drill-down. Each step is a
/// job that the one before it starts, so the views only ask and display.
class Explorer : public QObject {
    Q_OBJECT

public:
    explicit Explorer(Session& session);

    void select(Selection selection);
    void showFinding(const Finding& finding);
    /// The worst selected cell beside its counterpart on another device, if there is one.
    std::optional<Selection> counterpart() const;
    void setChoices(const ChartChoices& choices);

    void zoomTo(const Zoom& ranges);
    void zoomOut();
    void resetZoom();

    void drill(Focus focus);
    void setIncludesAgreeing(bool includes);
    /// Lists the inputs at and around typed values, measuring them if need be. Throws InputError.
    void jumpTo(const QString& text);

    /// Why the selected cells cannot be measured again with that effort; empty if they can.
    QString whyNoCloserLook(Effort effort) const;
    /// Sweeps or searches the selected cells, over the range in view or else over their whole type.
    void lookCloser(Effort effort, Seconds searchTime, bool overWholeType = false);
    /// Shows another run until goBack().
    void visit(std::shared_ptr<const Run> run, const QString& name, const std::optional<Finding>& topic = {});
    void goBack();
    /// Replaces the estimate of how often two sweeps differ by a count.
    void countExactly();

    const Selection& selection() const { return m_selection; }
    const ChartChoices& choices() const { return m_choices; }
    const Focus& focus() const { return m_focus; }
    bool includesAgreeing() const { return m_includesAgreeing; }
    bool isZoomed() const { return !m_zooms.empty(); }
    bool isBusy() const { return m_studying.isBusy() || m_charting.isBusy() || m_drilling.isBusy(); }
    /// Null while there is nothing to draw; message() then says why.
    const std::shared_ptr<const Chart>& chart() const { return m_chart; }
    const QString& message() const { return m_message; }
    const std::shared_ptr<const DrillDown>& drillDown() const { return m_drillDown; }
    /// The study that the drill-down lists. For a moment it may be older than the chart's.
    const std::shared_ptr<const ChartData>& drilledStudy() const { return m_drilledStudy; }

Q_SIGNALS:
    void selectionChanged();
    void choicesChanged();
    void chartChanged();
    void drillDownChanged();
    void busyChanged();

private:
    void forgetRun();
    void followFindings();
    void followRun();
    void setSelection(Selection selection);
    void chartData();
    void applyZoom();
    void setStudy(std::shared_ptr<const ChartData> chartData);
    void redraw();
    void listInputs();
    void showMessage(const QString& message);
    QString whyNoChart() const;
    /// Throws InputError.
    Plan closerPlan(Effort effort, bool overWholeType) const;
    Zoom zoom() const { return m_zooms.empty() ? Zoom() : m_zooms.back(); }
    std::vector<CellKey> measuredCells() const;

    Session& m_session;
    Inspector m_inspector;
    Selection m_selection;
    Selection m_selectionBefore; ///< In the run that goBack() returns to.
    /// Until something is picked, the chart shows the main finding: the one of this severity.
    bool m_followsFindings = true;
    Finding::Severity m_followedSeverity = Finding::Severity::Fine;
    ChartChoices m_choices;
    std::vector<Zoom> m_zooms;
    Focus m_focus;
    bool m_includesAgreeing = false;

    std::shared_ptr<const ChartData> m_whole;
    std::shared_ptr<const ChartData> m_chartData;
    std::shared_ptr<const Chart> m_chart;
    std::shared_ptr<const DrillDown> m_drillDown;
    std::shared_ptr<const ChartData> m_drilledStudy;
    QString m_message;

    LatestJob m_studying;
    LatestJob m_charting;
    LatestJob m_drilling;
};

} // namespace ulpscope::ui
