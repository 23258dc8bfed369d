#pragma once

#include "ui/kernel/kernel_session.h"

#include <QWidget>

class QLabel;
class QToolButton;
class QTreeView;

namespace ulpscope::ui {

class LaunchModel;

/// The launches of a recording, grouped by kernel and ranked by difference; and any others that the run holds.
class LaunchList : public QWidget {
    Q_OBJECT

public:
    explicit LaunchList(KernelSession& session);

    /// Selects the launch that differs most, unless one has been chosen by hand.
    void followRanking();
    /// Offers what the recorded program printed.
    void setProgramOutput(const QString& text);
    bool isBusy() const { return m_ranking.isBusy(); }

private:
    void rank();
    void showCurrent();
    void choose(LaunchPlace place);

    KernelSession& m_session;
    QLabel* m_summary;
    std::array<QToolButton*, 2> m_firsts;
    QToolButton* m_output;
    QTreeView* m_view;
    LaunchModel* m_model;
    std::vector<std::shared_ptr<const Launches>> m_ranked;
    bool m_isChosen = false;
    bool m_followsRanking = false;
    bool m_isFollowing = false;
    LatestJob m_ranking;
};

} // namespace ulpscope::ui
