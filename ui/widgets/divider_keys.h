#pragma once

#include <QPointer>
#include <QWidget>

namespace ulpscope::ui {

/// Lets the keyboard move the dividers between a window's panes, which Qt leaves to the mouse.
class DividerKeys : public QObject {
    Q_OBJECT

public:
    explicit DividerKeys(QWidget& window);

    /// Gives the focus to the next divider on show. The arrows then move it, and Enter or Escape gives the focus back.
    void takeNext();

private:
    bool eventFilter(QObject* watched, QEvent* event) override;

    QWidget& m_window;
    QPointer<QWidget> m_earlierFocus;
};

} // namespace ulpscope::ui
