#pragma once

#include "ui/inputs/input_model.h"
#include "ui/state/explorer.h"

#include <QWidget>

class QLabel;
class QLineEdit;
class QPushButton;
class QTableView;
class QTextBrowser;

namespace ulpscope::ui {

/// The drill-down: the inputs that disagree, and the bits of the selected one.
class InputPane : public QWidget {
    Q_OBJECT

public:
    explicit InputPane(Explorer& explorer);

    void focusJump();

Q_SIGNALS:
    void explainRequested(const ulpscope::InputRow& row);

private:
    void setUpTable();
    void takeList();
    void fitColumns();
    void showDetails();
    void copyRows();
    void jump();
    void explain();

    Explorer& m_explorer;
    InputModel m_model;
    QLabel* m_sentence;
    QLineEdit* m_jump;
    QPushButton* m_explain;
    QTableView* m_table;
    QTextBrowser* m_details;
};

} // namespace ulpscope::ui
