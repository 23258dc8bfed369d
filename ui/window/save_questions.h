#pragma once

#include "ui/state/explorer.h"

namespace ulpscope::ui {

class FileMenu;

/// Offers to save before a step that would lose cells or answers. `step` is called at once if nothing would be lost,
/// and never if the user cancels.
class SaveQuestions : public QObject {
    Q_OBJECT

public:
    using Step = std::function<void()>;

    SaveQuestions(Session& session, Explorer& explorer, FileMenu& files, QWidget& window);

    void beforeReplacing(const Step& step);
    /// If not, it asks, and closes the window again once that is settled.
    bool mayQuit();

private:
    void ask(const QString& title, const QString& discard, const Step& step);

    Session& m_session;
    Explorer& m_explorer;
    FileMenu& m_files;
    QWidget& m_window;
    bool m_isQuitAgreed = false;
};

} // namespace ulpscope::ui
