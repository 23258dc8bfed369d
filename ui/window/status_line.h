#pragma once

#include "ui/state/session.h"

#include <QStatusBar>

class QLabel;
class QProgressBar;
class QPushButton;

namespace ulpscope::ui {

/// What is running, how long it will take, and Cancel; or else the last thing that was done.
class StatusLine : public QStatusBar {
    Q_OBJECT

public:
    explicit StatusLine(Session& session);

private:
    void showProgress(const Progress& progress);

    QLabel* m_text;
    QLabel* m_timeLeft;
    QProgressBar* m_bar;
    QPushButton* m_cancel;
};

} // namespace ulpscope::ui
