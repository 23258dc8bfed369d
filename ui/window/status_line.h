#pragma once

#include "ui/state/comparison.h"

#include <QWidget>

class QLabel;
class QProgressBar;
class QToolButton;

namespace ulpscope::ui {

/// What a tab is measuring, with a way to cancel it; or else its last remark.
class StatusLine : public QWidget {
    Q_OBJECT

public:
    explicit StatusLine(Comparison& comparison);

    void remark(const QString& message);
    /// For work other than measuring functions. An empty activity ends it, and a negative fraction is unknown.
    void showOtherActivity(const QString& activity, double fraction);

Q_SIGNALS:
    void cancelled();

private:
    void showActivity();

    Comparison& m_comparison;
    QLabel* m_text;
    QProgressBar* m_progress;
    QToolButton* m_cancel;
    QString m_otherActivity;
};

} // namespace ulpscope::ui
