#pragma once

#include "ui/functions/function_model.h"

#include <QWidget>

class QLineEdit;
class QTreeView;

namespace ulpscope::ui {

/// The list of functions with its search field. Its current row and the comparison's function follow each other.
class FunctionList : public QWidget {
    Q_OBJECT

public:
    explicit FunctionList(Comparison& comparison);

    void focusSearch();
    void showCurrent();
    const FunctionModel& model() const { return m_model; }

Q_SIGNALS:
    /// The user has picked any row.
    void chosen();
    void answerChosen(std::size_t answer);
    void changeChosen(std::size_t change);
    /// The left or right arrow key, for the next set of flags.
    void flagsStepped(int step);

private:
    bool eventFilter(QObject* watched, QEvent* event) override;
    void choose(const QModelIndex& index);
    void restoreView();

    Comparison& m_comparison;
    FunctionModel m_model;
    QLineEdit* m_search;
    QTreeView* m_view;
    std::map<QString, bool> m_isExpanded; ///< As the user left a group.
    bool m_isUpdating = false;
};

} // namespace ulpscope::ui
