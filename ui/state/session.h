#pragma once

#include "core/devices/driver/discovery.h"
#include "core/measuring/runner/runner.h"
#include "core/results/store/combined_runs.h"
#include "core/results/summary/findings.h"
#include "ui/state/latest_job.h"
#include "ui/state/recordings.h"

#include <QTimer>

namespace ulpscope::ui {

/// Explanations, drifts and advice together.
std::size_t answerCount(const Run& run);

/// The machine's devices and the run on show. Finding, measuring, opening and saving all happen on other threads.
class Session : public QObject {
    Q_OBJECT

public:
    /// Calls the step that it is given, at once or later, or refuses it.
    using Guard = std::function<void(const std::function<void()>&)>;

    Session();

    /// Looks for devices, and opens `paths`. Without any it opens the last run, or else measures the quick suite.
    void begin(const std::vector<std::string>& paths);
    void open(const QString& path);
    /// Shows the runs as one. Their files stay as they are.
    void openTogether(const QStringList& paths);
    void guardOpening(Guard guard) { m_openingGuard = std::move(guard); }
    /// The same, with the present run among them.
    void openBeside(const QStringList& paths);
    /// Calls `then` only once the run is safely written.
    void saveThen(const QString& path, const std::function<void()>& then);
    void measure(const Plan& plan);
    /// Measures what is left of the run on show. A file of the user's that it came from stays as it is.
    void resume();
    /// Measures in a run of its own, and keeps the present one for goBack().
    void lookCloser(const Plan& plan);
    /// Shows another run for a while, and keeps the present one for goBack().
    /// A `topic` takes the place of its findings.
    void visit(std::shared_ptr<const Run> run, const QString& name, const std::optional<Finding>& topic = {});
    void goBack();
    /// Changes the answers of the run on show, and of the one that goBack() returns to.
    void amend(const std::function<void(Run&)>& change);
    /// Keeps what has been measured.
    void cancel();

    /// Empty while the drivers are being asked.
    const std::optional<Inventory>& inventory() const { return m_inventory; }
    std::vector<Device> installedDevices() const;
    bool hasCuda() const;
    /// On every device. The inventory must be there.
    Plan quickSuite() const;
    /// Never null, and never changed: more cells make a new one.
    const std::shared_ptr<const Run>& run() const { return m_shown.run; }
    const QString& runName() const { return m_shown.name; }
    /// The run that goBack() would return to, or else the one on show.
    RunPart presentRun() const;
    /// The files that the run on show was opened from.
    const QStringList& runFiles() const { return m_shown.files; }
    /// Whether it is one that the window brought up by itself, at its start.
    bool isRunUnasked() const { return m_shown.isUnasked; }
    /// Those of its cells. Its answers have pages of their own.
    const std::vector<Finding>& findings() const { return m_findings; }
    bool isMeasuring() const { return m_isMeasuring; }
    /// Whether devices, a run or its findings are still on their way, or it is being saved.
    bool isBusy() const
    {
        return m_discovery.isBusy() || m_opening.isBusy() || m_saving.isBusy() || m_recordingAnswers.isBusy() ||
               m_isMeasuring || m_finding.isBusy();
    }
    bool canGoBack() const { return m_earlier.has_value(); }
    /// Whether replacing the run would lose cells or answers, because no file holds them.
    bool hasUnsavedRun() const { return m_shown.isUnsaved() || (m_earlier && m_earlier->isUnsaved()); }
    /// The window's own file that holds the run on show, if there is one.
    const QString& recording() const { return m_shown.recording; }
    void deleteRecording();

Q_SIGNALS:
    void inventoryChanged();
    void runReplaced();
    /// The same plan, with more cells or more known about its devices.
    void runGrew();
    /// Follows runReplaced() if the run is from a file that was asked for.
    void runOpened();
    /// Follows runReplaced() if that was by goBack().
    void wentBack();
    void runAmended();
    void recentRunsChanged();
    void findingsChanged();
    void measuringChanged();
    void progressed(const ulpscope::Progress& progress);
    void remarked(const QString& message);
    void failed(const QString& message);

private:
    struct NamedRun {
        std::shared_ptr<const Run> run = std::make_shared<const Run>();
        QString name;
        bool isSaved = false;
        QString recording; ///< The window's own file that holds all of it, if there is one.
        QStringList files;
        bool isUnasked = false;
        std::optional<Finding> topic;

        bool isUnsaved() const;
    };

    static QString closerLookName(const Plan& plan);

    void measureQuickSuiteIfDue();
    void openLastRun();
    void openFiles(std::vector<RunPart> loaded, const std::vector<std::string>& files);
    void show(NamedRun run);
    /// Measures the plan's cells into the run on show.
    void startMeasuring(const Plan& plan, Recording::Start start);
    void measureAndRecord(const Plan& plan, Recording& recording, const LatestJob::Context& job);
    void receive(std::function<void(Run&)> change);
    void applyChanges();
    void updateFindings();
    void recordAnswers(const NamedRun& after, const std::shared_ptr<const Run>& before);
    void setMeasuring(bool isMeasuring);

    Guard m_openingGuard = [](const auto& step) { step(); };
    std::optional<Inventory> m_inventory;
    NamedRun m_shown;
    std::optional<NamedRun> m_earlier;
    std::vector<Finding> m_findings;
    std::vector<std::function<void(Run&)>> m_changes;
    QTimer m_changeTimer;
    bool m_isMeasuring = false;
    bool m_isQuickSuiteDue = false;

    LatestJob m_discovery;
    LatestJob m_opening;
    LatestJob m_saving;
    LatestJob m_recordingAnswers;
    LatestJob m_finding;
    LatestJob m_measuring;
};

} // namespace ulpscope::ui
