#pragma once

#include "ui/matrix/matrix_model.h"
#include "ui/state/explorer.h"

#include <QWidget>

class QCheckBox;
class QComboBox;
class QLineEdit;

namespace ulpscope::ui {

class MatrixView;

/// The matrix with its filters. Its selection and the explorer's follow each other.
class MatrixPane : public QWidget {
    Q_OBJECT

public:
    MatrixPane(Session& session, Explorer& explorer);

    /// At which every row of the run shows.
    int fullHeight() const;
    void focusSearch();

Q_SIGNALS:
    void deviceClicked(const ulpscope::Device& device);

private:
    void takeRun();
    void applyFilter();
    void fitView();
    void reportSelection();
    void showSelection();

    Session& m_session;
    Explorer& m_explorer;
    MatrixModel m_matrix;
    MatrixFilter m_filter;
    MatrixView* m_view;
    QLineEdit* m_search;
    QComboBox* m_group;
    QCheckBox* m_onlyProblems;
    QCheckBox* m_showsTime;
    bool m_isUpdating = false;  ///< Then a change of the view's selection is not the user's.
    bool m_isReporting = false; ///< Then a change of the explorer's selection came from the view.
};

} // namespace ulpscope::ui
