#pragma once

#include "ui/inputs/input_model.h"
#include "ui/state/explorer.h"

#include <QWidget>

class QLabel;
class QLineEdit;
class QTableView;
class QTextBrowser;

namespace ulpscope::ui {

/// The drill-down: the inputs that disagree, and the bits of the selected one.
class InputPane : public QWidget {
    Q_OBJECT

public:
    explicit InputPane(Explorer& explorer);

private:
    void setUpTable();
    void takeList();
    void fitColumns();
    void showDetails();
    void copyRows();
    void jump();

    Explorer& m_explorer;
    InputModel m_model;
    QLabel* m_sentence;
    QLineEdit* m_jump;
    QTableView* m_table;
    QTextBrowser* m_details;
};

} // namespace ulpscope::ui
