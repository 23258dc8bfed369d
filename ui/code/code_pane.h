#pragma once

#include "ui/state/comparison.h"

#include <QTabWidget>

class QLabel;
class QPushButton;

namespace ulpscope::ui {

class Editor;

/// The editor, and beside it the kernel that really ran on A, its build log, and its PTX or assembly.
class CodePane : public QTabWidget {
    Q_OBJECT

public:
    explicit CodePane(Comparison& comparison);

    void showKernel();
    void focusFind();

private:
    QWidget* sourcePage();
    void takeText();
    void followFunction();
    void showReading();
    void listKernel();

    Comparison& m_comparison;
    Editor* m_source;
    std::array<Editor*, 3> m_listings;
    QLabel* m_remark;
    QPushButton* m_mend;
    std::pair<SourceSpan, std::string> m_suggestion;
    bool m_isFollowing = false;
    LatestJob m_listing;
};

} // namespace ulpscope::ui
