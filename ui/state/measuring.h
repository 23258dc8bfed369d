#pragma once

#include "core/measuring/runner/runner.h"
#include "ui/state/work.h"

#include <deque>

namespace ulpscope::ui {

/// Measures the cells that a piece of work lacks, the most urgent first.
class Measuring : public QObject {
    Q_OBJECT

public:
    using Batch = std::vector<CellKey>;

    explicit Measuring(Work& work);

    /// Replaces the batches that are waiting. What is running gives way, unless it covers the first batch.
    void want(std::deque<Batch> batches);
    /// Cells to measure whenever nothing else is wanted.
    void wantLater(Batch batch);
    /// Keeps what has been measured.
    void cancel();
    /// Has cells that were cancelled or failed measured again when they are next wanted.
    void retry(const Batch& keys);

    bool isActive() const { return m_job.isBusy(); }
    bool isUnderWay(const CellKey& key) const { return m_running.contains(key); }
    /// Those that are not measured, and can be on this machine.
    Batch missing(const Batch& keys) const;

Q_SIGNALS:
    void activityChanged();
    void progressed(const ulpscope::Progress& progress);
    /// A batch has ended, and its cells are in the run.
    void batchEnded(const std::vector<ulpscope::CellKey>& keys);

private:
    void startNext();

    Work& m_work;
    std::deque<Batch> m_waiting;
    Batch m_later;
    std::set<CellKey> m_running;
    std::set<CellKey> m_cancelled;
    std::set<CellKey> m_retried;
    LatestJob m_job;
};

} // namespace ulpscope::ui
