#pragma once

#include "ui/kernel/kernel_runner.h"
#include "ui/kernel/output_explorer.h"
#include "ui/widgets/plain_table.h"

#include <QWidget>

class QLabel;
class QStackedWidget;
class QToolButton;

namespace ulpscope::ui {

class ElementModel;

/// How one element was computed, statement by statement; or the list of the elements that differ.
class ElementPane : public QWidget {
    Q_OBJECT

public:
    ElementPane(KernelSession& session, KernelRunner& runner, OutputExplorer& explorer);

    /// The chosen one, or else the one that the search followed.
    std::optional<std::uint64_t> element() const;

Q_SIGNALS:
    void lineChosen(const ulpscope::SourceLine& line);
    void elementShown();

private:
    void showTrace();
    void showList();

    KernelSession& m_session;
    KernelRunner& m_runner;
    OutputExplorer& m_explorer;
    QLabel* m_title;
    QLabel* m_remark;
    std::array<QToolButton*, 2> m_steppers;
    QToolButton* m_switch;
    QStackedWidget* m_pages;
    PlainTable* m_steps;
    QTreeView* m_list;
    ElementModel* m_model;
    std::vector<SourceLine> m_lines; ///< For each step.
    bool m_prefersList = false;
};

} // namespace ulpscope::ui
