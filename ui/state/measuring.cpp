#include "ui/state/measuring.h"

namespace ulpscope::ui {

Measuring::Measuring(Work& work)
    : m_work(work), m_job([this](const QString& message) {
          cancel();
          m_running.clear();
          Q_EMIT activityChanged();
          Q_EMIT m_work.failed(tr("Measuring stopped. %1").arg(message));
      })
{
}

Measuring::Batch Measuring::missing(const Batch& keys) const
{
    std::map<DeviceId, bool> isRunnable;
    Batch left;
    for (const CellKey& key : keys) {
        const Cell* cell = m_work.run()->find(key);
        if (m_cancelled.contains(key) || (cell && cell->isFinished() && !m_retried.contains(key))) {
            continue;
        }
        if (!isRunnable.contains(key.device)) {
            isRunnable[key.device] = m_work.runnable(key.device).has_value();
        }
        // Strict IEEE arithmetic is far too slow for every float, and such a chart shows it anyway.
        if (isRunnable[key.device] &&
            (key.device != strictDevice().id || m_work.effortOf(key.probe) == Effort::Sample)) {
            left.push_back(key);
        }
    }
    return left;
}

void Measuring::want(std::deque<Batch> batches)
{
    m_waiting = std::move(batches);
    if (!isActive()) {
        startNext();
    } else if (!m_waiting.empty() &&
               !std::ranges::all_of(missing(m_waiting.front()), std::bind_front(&Measuring::isUnderWay, this))) {
        m_job.requestStop();
    }
}

void Measuring::wantLater(Batch batch)
{
    m_cancelled.clear();
    std::ranges::move(batch, std::back_inserter(m_later));
    if (!isActive()) {
        startNext();
    }
}

void Measuring::cancel()
{
    m_cancelled.insert(m_running.begin(), m_running.end());
    m_waiting.clear();
    m_later.clear();
    m_job.requestStop();
}

void Measuring::retry(const Batch& keys)
{
    m_cancelled.clear();
    for (const CellKey& key : keys) {
        if (const Cell* cell = m_work.run()->find(key);
            cell && (cell->status == Status::Crashed || cell->status == Status::Timeout)) {
            m_retried.insert(key);
        }
    }
}

void Measuring::startNext()
{
    Batch keys;
    while (!m_waiting.empty() && (keys = missing(m_waiting.front())).empty()) {
        m_waiting.pop_front();
    }
    keys = keys.empty() ? missing(m_later) : keys;
    m_running.clear();
    if (keys.empty()) {
        Q_EMIT activityChanged();
        return;
    }
    // One plan has one effort. The rest of the batch follows.
    const Effort effort = m_work.effortOf(keys.front().probe);
    std::erase_if(keys, [&](const CellKey& key) { return m_work.effortOf(key.probe) != effort; });
    m_running.insert(keys.begin(), keys.end());

    m_job.start(
        [this, plan = m_work.planCells(keys)](const LatestJob::Context& job) {
            const auto send = [&](bool isFinal, const Cell& cell) {
                job.post([this, cell, isFinal] {
                    if (cell.figures || cell.status != Status::Cancelled) {
                        m_work.addCell(cell, isFinal);
                    }
                });
            };
            measure(
                plan,
                {.cellFinished = std::bind_front(send, true),
                 .cellPreviewed = std::bind_front(send, false),
                 .deviceObserved =
                     [&](const Device& device) { job.post([this, device] { m_work.updateDevice(device); }); },
                 .progressed =
                     [&](const Progress& progress) { job.post([this, progress] { Q_EMIT progressed(progress); }); }},
                job.stop);
            return job.stop.stop_requested();
        },
        [this, keys](bool wasStopped) {
            m_work.flush();
            std::erase_if(m_retried, [this](const CellKey& key) { return isUnderWay(key); });
            if (!wasStopped) {
                // A cell that a finished plan did not give would otherwise be asked for without end.
                const Batch left = missing(keys);
                m_cancelled.insert(left.begin(), left.end());
            }
            startNext();
            Q_EMIT batchEnded(keys);
        });
    Q_EMIT activityChanged();
}

} // namespace ulpscope::ui
