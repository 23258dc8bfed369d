#include "ui/widgets/latest_job.h"

#include "core/basics/base/error.h"

namespace ulpscope::ui {

LatestJob::LatestJob(std::function<void(const QString&)> failed) : m_failed(std::move(failed))
{
    m_thread.setMaxThreadCount(1);
}

LatestJob::~LatestJob()
{
    drop();
    m_thread.waitForDone();
}

void LatestJob::drop()
{
    m_stop.request_stop();
    ++m_number;
    m_isBusy = false;
}

void LatestJob::run(std::function<Action(const Context&)> work)
{
    drop();
    m_stop = {};
    m_isBusy = true;
    const auto post = [this, number = m_number](Action action) {
        QMetaObject::invokeMethod(
            &m_receiver,
            [this, number, action = std::move(action)] {
                if (number == m_number) {
                    action();
                }
            },
            Qt::QueuedConnection);
    };
    m_thread.start([this, work = std::move(work), context = Context{m_stop.get_token(), post}] {
        Action finish;
        try {
            finish = work(context);
        } catch (const Cancelled&) {
            finish = [] {};
        } catch (const std::exception& error) {
            finish = [this, message = QString::fromStdString(messageOf(error))] { m_failed(message); };
        }
        context.post([this, finish = std::move(finish)] {
            m_isBusy = false;
            finish();
        });
    });
}

} // namespace ulpscope::ui
