#pragma once

#include <QObject>
#include <QThreadPool>

#include <functional>
#include <stop_token>

namespace ulpscope::ui {

/// Runs work off the GUI thread, one piece at a time. Starting a piece stops the one before it, and whatever that one
/// still delivers is dropped, so a stale result never reaches the window.
class LatestJob {
public:
    using Action = std::function<void()>;

    struct Context {
        std::stop_token stop;
        /// Has the GUI thread do something, unless the job is stale by then.
        std::function<void(Action)> post;
    };

    /// `failed` gets the message of any exception but Cancelled.
    explicit LatestJob(std::function<void(const QString&)> failed);
    ~LatestJob();

    /// Calls `work(context)` on the job's thread, then `done(result)` on the GUI thread.
    template <typename Work, typename Done>
    void start(Work work, Done done)
    {
        run([work = std::move(work), done = std::move(done)](const Context& context) -> Action {
            return [done, result = work(context)]() mutable { done(std::move(result)); };
        });
    }

    /// Asks the work to end early, and still takes what it delivers.
    void requestStop() { m_stop.request_stop(); }
    void drop();
    bool isBusy() const { return m_isBusy; }

private:
    void run(std::function<Action(const Context&)> work);

    std::function<void(const QString&)> m_failed;
    QObject m_receiver;
    QThreadPool m_thread;
    std::stop_source m_stop;
    std::uint64_t m_number = 0;
    bool m_isBusy = false;
};

} // namespace ulpscope::ui
