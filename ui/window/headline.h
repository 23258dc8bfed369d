#pragma once

#include "ui/state/explorer.h"

#include <QFrame>

class QLabel;
class QPushButton;

namespace ulpscope::ui {

/// The main finding, or else what the window is waiting for.
QString headlineOf(const Session& session);

/// The main finding in a sentence, and the way to the others.
class Headline : public QFrame {
    Q_OBJECT

public:
    Headline(Session& session, Explorer& explorer);

private:
    void refresh();
    void listFindings();

    Session& m_session;
    Explorer& m_explorer;
    QLabel* m_symbol;
    QLabel* m_sentence;
    QLabel* m_match;
    QPushButton* m_back;
    QPushButton* m_show;
    QPushButton* m_more;
};

} // namespace ulpscope::ui
