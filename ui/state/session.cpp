#include "ui/state/session.h"

#include "core/basics/base/text.h"
#include "core/records/run/request.h"
#include "core/records/run/resumption.h"
#include "core/results/store/run_file.h"
#include "core/results/summary/wording.h"
#include "ui/widgets/text.h"

namespace ulpscope::ui {
namespace {

using namespace std::chrono_literals;

std::vector<Finding> findingsOfCells(Run run)
{
    run.explanations.clear();
    run.drifts.clear();
    run.advice.clear();
    return findingsOf(run);
}

std::shared_ptr<const Run> runStarting(const Plan& plan)
{
    return std::make_shared<const Run>(Run::of(plan));
}

} // namespace

std::size_t answerCount(const Run& run)
{
    return run.explanations.size() + run.drifts.size() + run.advice.size();
}

QString Session::closerLookName(const Plan& plan)
{
    return plan.effort == Effort::Search ? tr("Search") : tr("Every float");
}

bool Session::NamedRun::isUnsaved() const
{
    return !isSaved && recording.isEmpty() && run->cells.size() + answerCount(*run) > 0;
}

Session::Session()
    : m_discovery([this](const QString& message) {
          m_inventory = Inventory{{hostDevice()}, {{"OpenCL", message.toStdString()}}};
          Q_EMIT inventoryChanged();
      }),
      m_opening(std::bind_front(&Session::failed, this)),
      m_saving(std::bind_front(&Session::failed, this)),
      m_recordingAnswers(std::bind_front(&Session::failed, this)),
      m_finding(std::bind_front(&Session::failed, this)),
      m_measuring([this](const QString& message) {
          setMeasuring(false);
          Q_EMIT failed(tr("Measuring stopped. %1").arg(message));
      })
{
    m_changeTimer.setSingleShot(true);
    m_changeTimer.setInterval(200ms);
    connect(&m_changeTimer, &QTimer::timeout, this, &Session::applyChanges);
    connect(this, &Session::inventoryChanged, this, &Session::measureQuickSuiteIfDue);
}

void Session::begin(const std::vector<std::string>& paths)
{
    m_discovery.start([](const LatestJob::Context& job) { return discoverDevices({}, job.stop); },
                      [this](Inventory inventory) {
                          m_inventory = std::move(inventory);
                          Q_EMIT inventoryChanged();
                      });
    if (paths.empty()) {
        openLastRun();
    } else {
        openFiles({}, paths);
    }
}

void Session::measureQuickSuiteIfDue()
{
    if (m_isQuickSuiteDue && m_inventory) {
        show({.run = runStarting(quickSuite()),
              .name = tr("New run"),
              .recording = newRecording(quickSuite(), RecordedRun::Kind::Run),
              .isUnasked = true});
        startMeasuring(m_shown.run->plan, Recording::Start::Afresh);
    }
}

Plan Session::quickSuite() const
{
    return planFor({.entries = suiteNamed("quick").entries, .devices = m_inventory->devices});
}

RunPart Session::presentRun() const
{
    const NamedRun& named = m_earlier ? *m_earlier : m_shown;
    return {QString(named.name).remove(".ulprun").toStdString(), named.run};
}

std::vector<Device> Session::installedDevices() const
{
    return m_inventory ? m_inventory->devices : std::vector<Device>();
}

bool Session::hasCuda() const
{
    return m_inventory && std::ranges::count(m_inventory->devices, Api::Cuda, &Device::api) > 0;
}

void Session::measure(const Plan& plan)
{
    m_earlier.reset();
    show({.run = runStarting(plan), .name = tr("New run"), .recording = newRecording(plan, RecordedRun::Kind::Run)});
    startMeasuring(plan, Recording::Start::Afresh);
}

void Session::resume()
{
    const Recording::Start start =
        m_shown.recording.isEmpty() ? Recording::Start::Afresh : Recording::Start::WhereItEnded;
    if (start == Recording::Start::Afresh) {
        m_shown.recording =
            newRecording(m_shown.run->plan, m_earlier ? RecordedRun::Kind::CloserLook : RecordedRun::Kind::Run);
    }
    startMeasuring(resumptionOf(*m_shown.run, installedDevices()).plan, start);
}

void Session::lookCloser(const Plan& plan)
{
    if (!m_earlier) {
        m_earlier = m_shown;
    }
    show({.run = runStarting(plan),
          .name = closerLookName(plan),
          .recording = newRecording(plan, RecordedRun::Kind::CloserLook)});
    startMeasuring(plan, Recording::Start::Afresh);
}

void Session::visit(std::shared_ptr<const Run> run, const QString& name, const std::optional<Finding>& topic)
{
    if (m_isMeasuring) {
        Q_EMIT failed(tr("Wait for the run to finish, or cancel it."));
        return;
    }
    if (!m_earlier) {
        m_earlier = m_shown;
    }
    show({.run = std::move(run), .name = name, .isSaved = true, .topic = topic});
}

void Session::amend(const std::function<void(Run&)>& change)
{
    const auto apply = [&](NamedRun& named) {
        auto run = std::make_shared<Run>(*named.run);
        change(*run);
        recordAnswers(named, std::exchange(named.run, std::move(run)));
    };
    apply(m_shown);
    if (m_earlier) {
        apply(*m_earlier);
    }
    (m_earlier ? *m_earlier : m_shown).isSaved = false;
    Q_EMIT runAmended();
}

void Session::recordAnswers(const NamedRun& after, const std::shared_ptr<const Run>& before)
{
    if (after.recording.isEmpty()) {
        return;
    }
    m_recordingAnswers.start(
        [run = after.run, before, path = after.recording](const LatestJob::Context&) {
            try {
                saveAnswers(path.toStdString(), *run, *before);
                return QString();
            } catch (const InputError& error) {
                return tr("The answer is not recorded, so save the run. %1").arg(qt(error.what()));
            }
        },
        [this](const QString& problem) {
            if (!problem.isEmpty()) {
                (m_earlier ? *m_earlier : m_shown).recording.clear();
                Q_EMIT failed(problem);
            }
        });
}

void Session::goBack()
{
    show(*std::exchange(m_earlier, std::nullopt));
    Q_EMIT wentBack();
    Q_EMIT remarked({});
}

void Session::cancel()
{
    m_measuring.requestStop();
}

void Session::show(NamedRun run)
{
    m_opening.drop();
    m_measuring.drop();
    m_finding.drop();
    m_changes.clear();
    m_findings.clear();
    m_isQuickSuiteDue = false;
    m_shown = std::move(run);
    Q_EMIT runReplaced();
    setMeasuring(false);
}

void Session::startMeasuring(const Plan& plan, Recording::Start start)
{
    m_measuring.start(
        [this, plan, start, run = m_shown.run, path = m_shown.recording](const LatestJob::Context& job) {
            Recording recording(*run, path, start, [&](const QString& message) {
                job.post([this, message] {
                    m_shown.recording.clear();
                    Q_EMIT failed(
                        tr("This run is not being recorded any more, so save it when it ends. %1").arg(message));
                });
            });
            measureAndRecord(plan, recording, job);
            return job.stop.stop_requested();
        },
        [this, clock = Stopwatch()](bool wasCancelled) {
            if (!m_shown.recording.isEmpty()) {
                setCutShort(m_shown.recording, false);
            }
            setMeasuring(false);
            const QString cells = qt(counted(m_shown.run->cells.size(), "cell"));
            Q_EMIT recentRunsChanged();
            Q_EMIT remarked(wasCancelled
                                ? tr("Cancelled, with %1 kept.").arg(cells)
                                : tr("Finished in %2, with %1.").arg(cells, qt(durationText(clock.elapsed()))));
        });
    setMeasuring(true);
}

/// Runs on the job's thread, so it reaches the session only through `job.post`.
void Session::measureAndRecord(const Plan& plan, Recording& recording, const LatestJob::Context& job)
{
    const auto send = [&](std::function<void(Run&)> change) {
        job.post([this, change = std::move(change)] { receive(change); });
    };
    const auto sendCell = [&](const Cell& cell) { send([cell](Run& run) { run.put(cell); }); };
    ulpscope::measure(
        plan,
        {.cellFinished =
             [&](const Cell& cell) {
                 sendCell(cell);
                 recording.write([&](RunRecorder& recorder) { recorder.record(cell); });
             },
         .cellPreviewed = sendCell,
         .deviceObserved =
             [&](const Device& device) {
                 send([device](Run& run) { run.update(device); });

                 recording.write([&](RunRecorder& recorder) { recorder.record(device); });
             },
         .progressed = [&](const Progress& progress) { job.post([this, progress] { Q_EMIT progressed(progress); }); }},
        job.stop);
}

/// The first change shows at once; those that follow are gathered, so that the views redraw a few times a second.
void Session::receive(std::function<void(Run&)> change)
{
    m_changes.push_back(std::move(change));
    if (!m_changeTimer.isActive()) {
        applyChanges();
    }
}

void Session::applyChanges()
{
    if (m_changes.empty()) {
        return;
    }
    auto run = std::make_shared<Run>(*m_shown.run);
    for (const auto& change : std::exchange(m_changes, {})) {
        change(*run);
    }
    m_shown.run = std::move(run);
    m_shown.isSaved = false;
    m_changeTimer.start();
    Q_EMIT runGrew();
    if (!m_finding.isBusy()) {
        updateFindings();
    }
}

void Session::updateFindings()
{
    m_finding.start([run = m_shown.run, topic = m_shown.topic](
                        const LatestJob::Context&) { return topic ? std::vector{*topic} : findingsOfCells(*run); },
                    [this, run = m_shown.run](std::vector<Finding> findings) {
                        m_findings = std::move(findings);
                        Q_EMIT findingsChanged();
                        if (run != m_shown.run) {
                            updateFindings();
                        }
                    });
}

void Session::setMeasuring(bool isMeasuring)
{
    applyChanges();
    m_isMeasuring = isMeasuring;
    Q_EMIT measuringChanged();
    updateFindings();
}

} // namespace ulpscope::ui
