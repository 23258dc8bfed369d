#pragma once

#include <QDialog>

class QMenuBar;

namespace ulpscope::ui {

/// The glossary and the keys, with a search field. It is the keyboard's way to what tool tips say.
class HelpDialog : public QDialog {
    Q_OBJECT

public:
    /// It lists the shortcuts of `menus`.
    HelpDialog(const QMenuBar& menus, QWidget* parent);
};

} // namespace ulpscope::ui
