#pragma once

#include "ui/state/latest_job.h"

#include <QWidget>

class QLabel;
class QProgressBar;
class QPushButton;

namespace ulpscope::ui {

/// Runs a page's long work, and shows what is running with a way to cancel it; or else a remark, or what went wrong.
class TaskBar : public QWidget {
    Q_OBJECT

public:
    explicit TaskBar(const QString& name);

    /// As LatestJob::start.
    template <typename Work, typename Done>
    void start(const QString& activity, Work work, Done done)
    {
        m_job.start(std::move(work), [this, done = std::move(done)](const auto& result) {
            say({});
            done(result);
        });
        say(activity);
    }

    void showProgress(const QString& activity, double fraction);
    void say(const QString& remark);
    void complain(const QString& problem);
    bool isBusy() const { return m_job.isBusy(); }

private:
    QLabel* m_text;
    QProgressBar* m_bar;
    QPushButton* m_cancel;
    LatestJob m_job;
};

} // namespace ulpscope::ui
