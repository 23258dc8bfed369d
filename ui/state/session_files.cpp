// How a session opens and saves runs.

#include "core/basics/base/text.h"
#include "core/results/store/open_run.h"
#include "ui/state/places.h"
#include "ui/state/session.h"
#include "ui/widgets/text.h"

namespace ulpscope::ui {
namespace {

/// As in "152 cells and 2 answers".
QString contentsOf(const Run& run)
{
    const std::string cells = counted(run.cells.size(), "cell");
    const std::string answers = counted(answerCount(run), "answer");
    return qt(answerCount(run) == 0 ? cells : run.cells.empty() ? answers : cells + " and " + answers);
}

struct Recovered {
    std::shared_ptr<const Run> run = std::make_shared<const Run>();
    QString problem;
};

Recovered recover(const QString& path, const std::stop_token& stop)
{
    try {
        return path.isEmpty() ? Recovered() : Recovered{std::make_shared<const Run>(openRun(path.toStdString(), stop))};
    } catch (const InputError& error) {
        return {.problem = qt(error.what())};
    }
}

std::vector<std::string> filesOf(const QStringList& paths)
{
    std::vector<std::string> files;
    std::ranges::transform(paths, std::back_inserter(files), &QString::toStdString);
    return files;
}

} // namespace

void Session::openLastRun()
{
    const std::vector<RecordedRun> runs = recordedRuns();
    const auto newest = std::ranges::find(runs, RecordedRun::Kind::Run, &RecordedRun::kind);
    const QString path = newest == runs.end() ? QString() : newest->path;
    const QString sweep = newest != runs.begin() && wasCutShort(runs.front().path) ? runs.front().path : QString();
    m_opening.start(
        [=](const LatestJob::Context& job) { return std::pair(recover(path, job.stop), recover(sweep, job.stop)); },
        [=, this](const std::pair<Recovered, Recovered>& found) {
            const auto& [last, closer] = found;
            const NamedRun named{.run = last.run,
                                 .name = tr("Last run"),

                                 .recording = path,
                                 .isUnasked = true};
            if (!closer.run->plan.probes.empty()) {
                m_earlier = named;
                show({.run = closer.run,
                      .name = closerLookName(closer.run->plan),
                      .recording = sweep,
                      .isUnasked = true});
                Q_EMIT remarked(tr("This was being measured when the window last ended."));
            } else if (!last.run->cells.empty() || (wasCutShort(path) && last.run->plan.effort != Effort::Sample)) {
                show(named);
                Q_EMIT remarked(tr("This is your last run, started %1.").arg(localTime(last.run->started)));
            } else {
                m_isQuickSuiteDue = true;
                measureQuickSuiteIfDue();
            }
            if (const QString problem = (last.problem + " " + closer.problem).trimmed(); !problem.isEmpty()) {
                Q_EMIT failed(tr("Your last run cannot be brought back. %1").arg(problem));
            }
        });
}

void Session::open(const QString& path)
{
    openTogether({path});
}

void Session::openTogether(const QStringList& paths)
{
    m_openingGuard([this, paths] { openFiles({}, filesOf(paths)); });
}

void Session::openBeside(const QStringList& paths)
{
    if (m_isMeasuring) {
        Q_EMIT failed(tr("Wait for the run to finish, or cancel it."));
    } else {
        openFiles({presentRun()}, filesOf(paths));
    }
}

void Session::openFiles(std::vector<RunPart> loaded, const std::vector<std::string>& files)
{
    QStringList paths;
    std::ranges::transform(files, std::back_inserter(paths), QString::fromStdString);
    m_isQuickSuiteDue = false;
    Q_EMIT remarked(tr("Opening %1…").arg(paths.join(", ")));
    NamedRun named{.isSaved = true, .files = loaded.empty() ? paths : QStringList()};
    QStringList names;
    for (const RunPart& part : loaded) {
        names << qt(part.name);
        named.isSaved = !hasUnsavedRun();
    }
    for (const QString& path : paths) {
        names << QFileInfo(path).fileName();
    }
    named.name = names.join(" + ");
    if (names.size() == 1 && isRecording(paths.front())) {
        named.recording = paths.front();
    }
    m_opening.start(
        [loaded = std::move(loaded), files](const LatestJob::Context& job) {
            std::vector<RunPart> parts = loaded;
            std::ranges::move(openParts(files, job.stop), std::back_inserter(parts));
            return parts.size() == 1 ? parts.front().run : CombinedRuns(parts).run();
        },
        [this, named, paths](std::shared_ptr<const Run> run) {
            NamedRun opened = named;
            opened.run = std::move(run);
            m_earlier.reset();
            show(std::move(opened));
            std::ranges::for_each(paths, addRecentRun);
            Q_EMIT runOpened();
            Q_EMIT recentRunsChanged();
            Q_EMIT remarked(tr("Opened %1: %2, started %3.")
                                .arg(m_shown.name, contentsOf(*m_shown.run), localTime(m_shown.run->started)));
        });
}

void Session::deleteRecording()
{
    if (QFile file(m_shown.recording); !file.remove()) {
        Q_EMIT failed(tr("Cannot delete %1: %2.").arg(file.fileName(), file.errorString()));
        return;
    }
    setCutShort(std::exchange(m_shown.recording, {}), false);
    m_shown.isSaved = true; // Its owner has given it up, and is not asked again.
    Q_EMIT recentRunsChanged();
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
            addRecentRun(path);
            Q_EMIT recentRunsChanged();
            Q_EMIT remarked(tr("Saved %1 in %2.").arg(contentsOf(*saved), path));
            then();
        });
}

} // namespace ulpscope::ui
