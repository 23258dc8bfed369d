#pragma once

#include "ui/kernel/kernel_runner.h"
#include "ui/widgets/plain_table.h"

#include <QWidget>

class QButtonGroup;
class QLabel;
class QPushButton;

namespace ulpscope::ui {

/// The fixes that were measured for the guilty lines, with the one that is recommended for a goal first.
class FixPane : public QWidget {
    Q_OBJECT

public:
    FixPane(KernelSession& session, KernelRunner& runner);

private:
    void showFixes();
    void showAction();
    void useFix();

    KernelSession& m_session;
    KernelRunner& m_runner;
    QButtonGroup* m_goals;
    QLabel* m_remark;
    QPushButton* m_use;
    PlainTable* m_table;
    std::shared_ptr<const Blame> m_blame;
    std::vector<const KernelFix*> m_rows;
};

} // namespace ulpscope::ui
