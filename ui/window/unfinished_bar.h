#pragma once

#include "ui/state/session.h"

#include <QWidget>

class QAction;
class QLabel;

namespace ulpscope::ui {

/// Shows while the run lacks cells and is not being measured. It offers to measure the rest, or says why not.
class UnfinishedBar : public QWidget {
    Q_OBJECT

public:
    explicit UnfinishedBar(Session& session);

    QAction* resumeAction() const { return m_resume; }

private:
    void review();
    void tint();

    Session& m_session;
    QLabel* m_text;
    QAction* m_resume;
    LatestJob m_counting;
};

} // namespace ulpscope::ui
