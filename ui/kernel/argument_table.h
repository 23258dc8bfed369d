#pragma once

#include "ui/kernel/kernel_session.h"
#include "ui/widgets/plain_table.h"

class QMenu;

namespace ulpscope::ui {

/// The arguments, sizes and macros of the launch on show. A value that is cleared is proposed again.
class ArgumentTable : public PlainTable {
    Q_OBJECT

public:
    explicit ArgumentTable(KernelSession& session);

    /// Adds the actions that bring in files: for the current argument, a saved output and a port.
    void addFileActions(QMenu& menu);
    QSize sizeHint() const override;

private:
    /// The text of a draft that a row edits.
    using Field = std::function<std::string&(KernelDraft&)>;

    void showLaunch();
    /// `shown` stands for the value while nothing is typed.
    void addField(const QString& name, const QString& type, const QString& shown, bool isProposed, const QString& help,
                  Field field);
    void change(const Field& field, const std::string& text);

    KernelSession& m_session;
    std::vector<Field> m_fields;         ///< For each row.
    std::vector<Parameter> m_parameters; ///< Those of the first rows.
};

} // namespace ulpscope::ui
