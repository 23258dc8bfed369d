#include "ui/state/explorer.h"

#include "core/basics/base/parallel.h"
#include "core/results/chart/chart_words.h"
#include "core/results/inspection/conversions.h"
#include "core/results/inspection/exact_count.h"
#include "core/results/inspection/selections.h"
#include "core/results/inspection/zoom.h"
#include "ui/widgets/text.h"

namespace ulpscope::ui {
namespace {

std::shared_ptr<const ChartData> shared(ChartData chartData)
{
    return std::make_shared<const ChartData>(std::move(chartData));
}

} // namespace

Explorer::Explorer(Session& session)
    : m_session(session),
      m_message(whyNoChart()),
      m_studying(std::bind_front(&Explorer::showMessage, this)),
      m_charting(std::bind_front(&Explorer::showMessage, this)),
      m_drilling(std::bind_front(&Explorer::showMessage, this))
{
    connect(&session, &Session::runReplaced, this, &Explorer::forgetRun);
    connect(&session, &Session::runGrew, this, &Explorer::followRun);
    connect(&session, &Session::findingsChanged, this, &Explorer::followFindings);
    connect(&session, &Session::measuringChanged, this, &Explorer::followRun);
}

void Explorer::forgetRun()
{
    m_followsFindings = true;
    m_selection = {};
    m_choices = {.metric = m_choices.metric, .width = m_choices.width, .height = m_choices.height};
    // A formula's own worst inputs are often ones on which every device agrees.
    const std::vector<Probe>& probes = m_session.run()->plan.probes;
    m_includesAgreeing = !probes.empty() && probes.front().suite.empty();
    m_zooms.clear();
    m_whole.reset();
    m_studying.drop();
    showMessage(whyNoChart());
    Q_EMIT selectionChanged();
}

void Explorer::followFindings()
{
    const Finding& finding = m_session.findings().front();
    if (!m_followsFindings || finding.cells.empty()) {
        return;
    }
    Selection selection = findingSelection(*m_session.run(), finding);
    // A chart that jumped with every new cell could not be read.
    const bool isNews = m_selection.cells.empty() || std::pair(finding.severity, selection.cells.size()) >
                                                         std::pair(m_followedSeverity, m_selection.cells.size());
    if (isNews || !m_session.isMeasuring()) {
        m_followedSeverity = finding.severity;
        setSelection(std::move(selection));
    }
}

void Explorer::followRun()
{
    if (!m_chart && !isBusy()) {
        showMessage(whyNoChart());
    }
    const auto hasChanged = [&](const CellKey& key) { return m_whole->run->find(key) != m_session.run()->find(key); };
    if (m_whole && !isBusy() && !isZoomed() && std::ranges::any_of(m_whole->selection.cells, hasChanged)) {
        chartData();
    }
}

void Explorer::select(Selection selection)
{
    m_followsFindings = false;
    setSelection(std::move(selection));
}

void Explorer::showFinding(const Finding& finding)
{
    select(findingSelection(*m_session.run(), finding));
}

void Explorer::setSelection(Selection selection)
{
    if (selection == m_selection && (m_chart || isBusy())) {
        return;
    }
    const bool keepsProbe = !selection.cells.empty() && !m_selection.cells.empty() &&
                            selection.cells.front().probe == m_selection.cells.front().probe;
    m_focus = {.ranges = keepsProbe ? m_focus.ranges : Zoom()};
    if (!keepsProbe) {
        m_zooms.clear();
    }
    m_selection = std::move(selection);
    chartData();
    Q_EMIT selectionChanged();
}

std::vector<CellKey> Explorer::measuredCells() const
{
    std::vector<CellKey> keys = m_selection.cells;
    std::erase_if(keys, [&](const CellKey& key) {
        const Cell* cell = m_session.run()->find(key);
        return !cell || !cell->figures;
    });
    return keys;
}

std::optional<Selection> Explorer::counterpart() const
{
    const Run& run = *m_session.run();
    if (m_selection.cells.empty()) {
        return std::nullopt;
    }
    return counterpartSelection(
        run, std::ranges::max(m_selection.cells, {}, [&](const CellKey& key) { return concernOf(run.find(key)); }));
}

void Explorer::setChoices(const ChartChoices& choices)
{
    if (choices == m_choices) {
        return;
    }
    if (choices.form != m_choices.form || choices.input != m_choices.input ||
        choices.isAgainstResult != m_choices.isAgainstResult) {
        m_focus = {};
    }
    m_choices = choices;
    Q_EMIT choicesChanged();
    if (m_chartData) {
        redraw();
    }
}

void Explorer::zoomTo(const Zoom& ranges)
{
    Zoom combined = ranges;
    combined.merge(zoom());
    m_zooms.push_back(std::move(combined));
    m_followsFindings = false;
    m_focus = {m_focus.panel, m_focus.trace};
    applyZoom();
}

void Explorer::zoomOut()
{
    if (isZoomed()) {
        m_zooms.pop_back();
        m_focus = {};
        applyZoom();
    }
}

void Explorer::resetZoom()
{
    m_zooms.resize(std::min<std::size_t>(m_zooms.size(), 1));
    zoomOut();
}

void Explorer::chartData()
{
    m_whole.reset();
    m_chartData.reset();
    m_charting.drop();
    m_drilling.drop();
    m_studying.start(
        [this, run = m_session.run(), selection = m_selection](const LatestJob::Context& job) {
            throwIfStopped(job.stop);
            return shared(chartDataOf(run, withPortableSpelling(run->plan, selection), m_inspector, job.stop));
        },
        [this](std::shared_ptr<const ChartData> whole) {
            m_whole = std::move(whole);
            applyZoom();
        });
    Q_EMIT busyChanged();
}

void Explorer::applyZoom()
{
    if (!m_whole) {
        return; // The study that is under way will come here again.
    }
    if (!isZoomed() || m_whole->traces.empty()) {
        m_studying.drop();
        setStudy(m_whole);
        return;
    }
    m_studying.start(
        [this, whole = m_whole, ranges = zoom(),
         devices = m_session.installedDevices()](const LatestJob::Context& job) {
            ChartData stored = zoomIntoStored(*whole, ranges, job.stop);
            stored.remark = "Measuring more finely…";
            if (stored.traces.front().size() > 0) {
                job.post([this, first = shared(std::move(stored))] { setStudy(first); });
            }
            return shared(zoomByMeasuring(*whole, ranges, devices, job.stop));
        },
        [this](std::shared_ptr<const ChartData> finer) { setStudy(std::move(finer)); });
    Q_EMIT busyChanged();
}

void Explorer::setStudy(std::shared_ptr<const ChartData> chartData)
{
    if (chartData->traces.empty()) {
        showMessage(whyNoChart());
        followRun();
    } else {
        m_chartData = std::move(chartData);
        redraw();
    }
}

void Explorer::redraw()
{
    m_charting.start(
        [chartData = m_chartData, choices = m_choices](const LatestJob::Context& job) {
            return std::make_shared<const Chart>(chartOf(chartData, choices, job.stop));
        },
        [this](std::shared_ptr<const Chart> chart) {
            const bool isOnlyResized = m_chart && m_drillDown && m_chart->chartData == chart->chartData &&
                                       m_chart->metric == chart->metric && m_chart->form == chart->form;
            m_chart = std::move(chart);
            Q_EMIT chartChanged();
            if (isOnlyResized) {
                followRun(); // Cells may have come meanwhile.
            } else {
                listInputs();
            }
            Q_EMIT busyChanged();
        });
    Q_EMIT busyChanged();
}

void Explorer::drill(Focus focus)
{
    m_followsFindings = false;
    m_focus = std::move(focus);
    listInputs();
}

void Explorer::setIncludesAgreeing(bool includes)
{
    m_includesAgreeing = includes;
    listInputs();
}

void Explorer::jumpTo(const QString& text)
{
    if (!m_chart) {
        return;
    }
    const ChartData& chartData = *m_chart->chartData;
    const Trace& trace = chartData.traces[regionOf(*m_chart, m_focus).traces.front()];
    const Formula& formula = chartData.plan()[trace.key().probe].formula;
    const Row values = parseInputs(text.toStdString(), formula);
    const bool isHeld = values.size() == trace.inputs().size() && findRow(trace.inputs(), values);
    if (!isHeld && whyNoCloserLook(Effort::Sample).isEmpty()) {
        zoomTo(zoomAround(formula, values));
    } else if (!isHeld) {
        resetZoom();
    }
    drill({m_focus.panel, m_focus.trace, {}, values});
}

void Explorer::listInputs()
{
    if (!m_chart) {
        return;
    }
    Region region = regionOf(*m_chart, m_focus);
    region.includesAgreeing = m_includesAgreeing;
    m_drilling.start(
        [chart = m_chart, region](const LatestJob::Context& job) {
            throwIfStopped(job.stop);
            return std::make_shared<const DrillDown>(
                ulpscope::drillDown(*chart->chartData, region, chart->metric, job.stop));
        },
        [this, chartData = m_chart->chartData](std::shared_ptr<const DrillDown> list) {
            m_drilledStudy = chartData;
            m_drillDown = std::move(list);
            Q_EMIT drillDownChanged();
            Q_EMIT busyChanged();
            followRun();
        });
    Q_EMIT busyChanged();
}

void Explorer::showMessage(const QString& message)
{
    m_charting.drop();
    m_drilling.drop();
    m_chartData.reset();
    m_chart.reset();
    m_drillDown.reset();
    m_drilledStudy.reset();
    m_message = message;
    Q_EMIT chartChanged();
    Q_EMIT drillDownChanged();
    Q_EMIT busyChanged();
}

QString Explorer::whyNoChart() const
{
    const Run& run = *m_session.run();
    if (m_selection.cells.empty()) {
        return !run.cells.empty()        ? tr("Click a cell to chart it, or a probe's name to chart all its cells.")
               : m_session.isMeasuring() ? tr("The first chart appears as soon as a kernel is built and has run.")
                                         : tr("Measure the probes, type a formula of your own, or open an example.");
    }
    QStringList reasons;
    for (const CellKey& key : m_selection.cells) {
        const Cell* cell = run.find(key);
        const QString reason = cell                      ? qt(cellSummary(run.plan, *cell))
                               : !run.plan.includes(key) ? tr("None of the runs asked for this cell.")
                               : m_session.isMeasuring() ? tr("Not measured yet.")
                                                         : tr("The run ended before it came to this cell.");
        reasons << qt(cellTitle(run.plan, key)) + "\n" + reason;
    }
    return reasons.join("\n\n");
}

Plan Explorer::closerPlan(Effort effort, bool overWholeType) const
{
    if (effort != Effort::Sample && m_session.isMeasuring()) {
        throw InputError("Wait for the run to finish, or cancel it.");
    }
    return withEffort(planToRepeat(m_session.run()->plan, measuredCells(), zoom(), m_session.installedDevices()),
                      effort, overWholeType);
}

QString Explorer::whyNoCloserLook(Effort effort) const
{
    try {
        closerPlan(effort, false);
        return {};
    } catch (const InputError& error) {
        return qt(error.what());
    }
}

void Explorer::lookCloser(Effort effort, Seconds searchTime, bool overWholeType)
{
    try {
        Plan plan = closerPlan(effort, overWholeType);
        plan.searchTime = searchTime;
        const Selection selection{inRepeatedPlan(measuredCells()), m_selection.arrangement};
        if (!m_session.canGoBack()) {
            m_selectionBefore = m_selection;
        }
        m_session.lookCloser(plan);
        select(selection);
    } catch (const InputError& error) {
        Q_EMIT m_session.failed(qt(error.what()));
    }
}

void Explorer::visit(std::shared_ptr<const Run> run, const QString& name, const std::optional<Finding>& topic)
{
    if (!m_session.canGoBack()) {
        m_selectionBefore = m_selection;
    }
    m_session.visit(std::move(run), name, topic);
}

void Explorer::goBack()
{
    m_session.goBack();
    if (!m_selectionBefore.cells.empty()) {
        select(std::exchange(m_selectionBefore, {}));
    }
}

void Explorer::countExactly()
{
    if (!m_whole || !canCountExactly(*m_whole)) {
        return;
    }
    m_studying.start(
        [this, whole = m_whole, devices = m_session.installedDevices()](const LatestJob::Context& job) {
            const auto progressed = [&](double fraction) {
                job.post([this, fraction] {
                    Q_EMIT m_session.remarked(tr("Counting the differences: %1%. Choosing other cells stops it.")
                                                  .arg(qRound(100 * fraction)));
                });
            };
            progressed(0);
            return shared(ulpscope::countExactly(*whole, devices, m_inspector, progressed, job.stop));
        },
        [this](std::shared_ptr<const ChartData> counted) {
            Q_EMIT m_session.remarked(tr("Counted every difference."));
            m_whole = std::move(counted);
            applyZoom();
        });
    Q_EMIT busyChanged();
}

} // namespace ulpscope::ui
