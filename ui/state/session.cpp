#include "ui/state/session.h"

#include "core/base/text.h"
#include "core/report/wording.h"
#include "core/run/run_file.h"
#include "core/runner/request.h"
#include "ui/support/places.h"
#include "ui/support/text.h"

#include <QDir>

namespace ulpscope::ui {
namespace {

using namespace std::chrono_literals;

/// Records a run until that fails once. The measuring goes on either way.
class Recording {
public:
    Recording(const Run& run, const QString& path, std::function<void(const QString&)> failed)
        : m_failed(std::move(failed))
    {
        QDir().mkpath(QFileInfo(path).path());
        attempt([&] { m_recorder.emplace(run, path.toStdString()); });
    }

    void write(const std::function<void(RunRecorder&)>& change)
    {
        if (m_recorder) {
            attempt([&] { change(*m_recorder); });
        }
    }

private:
    void attempt(const std::function<void()>& action)
    {
        try {
            action();
        } catch (const InputError& error) {
            m_recorder.reset();
            m_failed(qt(error.what()));
        }
    }

    std::optional<RunRecorder> m_recorder;
    std::function<void(const QString&)> m_failed;
};

/// As in "152 cells and 2 answers".
QString contentsOf(const Run& run)
{
    const std::string cells = counted(run.cells.size(), "cell");
    const std::string answers = counted(answerCount(run), "answer");
    return qt(answerCount(run) == 0 ? cells : run.cells.empty() ? answers : cells + " and " + answers);
}

std::vector<Finding> findingsOfCells(Run run)
{
    run.explanations.clear();
    run.drifts.clear();
    run.advice.clear();
    return findingsOf(run);
}

} // namespace

std::size_t answerCount(const Run& run)
{
    return run.explanations.size() + run.drifts.size() + run.advice.size();
}

bool Session::NamedRun::isUnsaved() const
{
    return !isSaved && run->cells.size() + answerCount(*run) > 0;
}

Session::Session()
    : m_discovery([this](const QString& message) {
          m_inventory = Inventory{{hostDevice()}, {{"OpenCL", message.toStdString()}}};
          Q_EMIT inventoryChanged();
      }),
      m_opening(std::bind_front(&Session::failed, this)),
      m_saving(std::bind_front(&Session::failed, this)),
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

void Session::begin(const QString& path)
{
    m_discovery.start([](const LatestJob::Context& job) { return discoverDevices({}, job.stop); },
                      [this](Inventory inventory) {
                          m_inventory = std::move(inventory);
                          Q_EMIT inventoryChanged();
                      });
    if (path.isEmpty()) {
        openLastRun();
    } else {
        open(path);
    }
}

void Session::openLastRun()
{
    m_opening.start(
        [path = lastRunPath()](const LatestJob::Context&) {
            try {
                return std::make_shared<const Run>(loadRun(path.toStdString()));
            } catch (const InputError&) {
                return std::make_shared<const Run>();
            }
        },
        [this](std::shared_ptr<const Run> run) {
            m_isQuickSuiteDue = run->cells.empty();
            if (m_isQuickSuiteDue) {
                measureQuickSuiteIfDue();
            } else {
                show({.run = std::move(run), .name = tr("Last run"), .isLastRun = true});
                Q_EMIT remarked(tr("This is your last run, started %1.").arg(qt(m_shown.run->started)));
            }
        });
}

void Session::measureQuickSuiteIfDue()
{
    if (m_isQuickSuiteDue && m_inventory) {
        measure(planFor({.entries = suiteNamed("quick").entries, .devices = m_inventory->devices}));
    }
}

std::vector<Device> Session::installedDevices() const
{
    return m_inventory ? m_inventory->devices : std::vector<Device>();
}

bool Session::hasCuda() const
{
    return m_inventory && std::ranges::count(m_inventory->devices, Api::Cuda, &Device::api) > 0;
}

void Session::open(const QString& path)
{
    m_isQuickSuiteDue = false;
    Q_EMIT remarked(tr("Opening %1…").arg(path));
    m_opening.start(
        [path](const LatestJob::Context&) { return std::make_shared<const Run>(loadRun(path.toStdString())); },
        [this, name = QFileInfo(path).fileName()](std::shared_ptr<const Run> run) {
            m_earlier.reset();
            show({.run = std::move(run), .name = name, .isSaved = true});
            Q_EMIT runOpened();
            Q_EMIT remarked(
                tr("Opened %1: %2, started %3.").arg(name, contentsOf(*m_shown.run), qt(m_shown.run->started)));
        });
}

void Session::save(const QString& path)
{
    saveThen(path, [] {});
}

void Session::saveThen(const QString& path, const std::function<void()>& then)
{
    m_saving.start(
        [path, run = m_shown.run](const LatestJob::Context&) {
            saveRun(*run, path.toStdString());
            return run;
        },
        [this, path, then](const std::shared_ptr<const Run>& saved) {
            m_shown.isSaved = m_shown.isSaved || saved == m_shown.run;
            Q_EMIT remarked(tr("Saved %1 in %2.").arg(contentsOf(*saved), path));
            then();
        });
}

void Session::measure(const Plan& plan)
{
    m_earlier.reset();
    startMeasuring(plan, tr("New run"), lastRunPath());
}

void Session::lookCloser(const Plan& plan)
{
    if (!m_earlier) {
        m_earlier = m_shown;
    }
    startMeasuring(plan, plan.effort == Effort::Search ? tr("Search") : tr("Every float"), closerLookPath());
}

void Session::visit(std::shared_ptr<const Run> run, const QString& name)
{
    if (m_isMeasuring) {
        Q_EMIT failed(tr("Wait for the run to finish, or cancel it."));
        return;
    }
    if (!m_earlier) {
        m_earlier = m_shown;
    }
    show({std::move(run), name});
}

void Session::amend(const std::function<void(Run&)>& change)
{
    const auto apply = [&](NamedRun& named) {
        auto run = std::make_shared<Run>(*named.run);
        change(*run);
        named.run = std::move(run);
        named.isSaved = false;
    };
    apply(m_shown);
    if (m_earlier) {
        apply(*m_earlier);
    }
    recordAnswers();
    Q_EMIT runAmended();
}

/// A recording holds only cells, so the last run is written anew. The measuring thread does it, since that is the one
/// that writes this file.
void Session::recordAnswers()
{
    const NamedRun& named = m_earlier ? *m_earlier : m_shown;
    if (m_isMeasuring || !named.isLastRun || answerCount(*named.run) == 0) {
        return;
    }
    m_measuring.start(
        [run = named.run, path = lastRunPath()](const LatestJob::Context&) {
            try {
                saveRun(*run, path.toStdString());
                return QString();
            } catch (const InputError& error) {
                return tr("The answer is not recorded. %1").arg(qt(error.what()));
            }
        },
        [this](const QString& problem) {
            if (!problem.isEmpty()) {
                Q_EMIT remarked(problem);
            }
        });
}

void Session::goBack()
{
    show(*std::exchange(m_earlier, std::nullopt));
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

void Session::startMeasuring(const Plan& plan, const QString& name, const QString& recordPath)
{
    show({.run = std::make_shared<const Run>(Run::of(plan)), .name = name, .isLastRun = recordPath == lastRunPath()});
    m_measuring.start(
        [this, run = m_shown.run, recordPath](const LatestJob::Context& job) {
            measureAndRecord(*run, recordPath, job);
            return job.stop.stop_requested();
        },
        [this, clock = Stopwatch()](bool wasCancelled) {
            setMeasuring(false);
            recordAnswers();
            const QString cells = qt(counted(m_shown.run->cells.size(), "cell"));
            Q_EMIT remarked(wasCancelled ? tr("Cancelled, with %1 kept.").arg(cells)
                                         : tr("Measured %1 in %2.").arg(cells, qt(durationText(clock.elapsed()))));
        });
    setMeasuring(true);
}

/// Runs on the job's thread, so it reaches the session only through `job.post`.
void Session::measureAndRecord(const Run& start, const QString& recordPath, const LatestJob::Context& job)
{
    Run header = start;
    Recording recording(header, recordPath, [&](const QString& message) {
        job.post([this, message] { Q_EMIT failed(tr("This run is not being recorded. %1").arg(message)); });
    });
    const auto send = [&](std::function<void(Run&)> change) {
        job.post([this, change = std::move(change)] { receive(change); });
    };
    const auto sendCell = [&](const Cell& cell) { send([cell](Run& run) { run.put(cell); }); };
    ulpscope::measure(
        start.plan,
        {.cellFinished =
             [&](const Cell& cell) {
                 sendCell(cell);
                 recording.write([&](RunRecorder& recorder) { recorder.record(cell); });
             },
         .cellPreviewed = sendCell,
         .deviceObserved =
             [&](const Device& device) {
                 send([device](Run& run) { run.update(device); });
                 header.update(device);
                 recording.write([&](RunRecorder& recorder) { recorder.recordHeader(header); });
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
    m_finding.start([run = m_shown.run](const LatestJob::Context&) { return findingsOfCells(*run); },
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
