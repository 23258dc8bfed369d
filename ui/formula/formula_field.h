#pragma once

#include "core/math/formula/formula.h"
#include "ui/state/session.h"

#include <QTextCursor>
#include <QWidget>

class QComboBox;
class QLabel;
class QPushButton;

namespace ulpscope::ui {

class CodeEdit;

/// A formula and its type, parsed as it is typed. A mistake is marked at its character, with a way to mend it.
class FormulaField : public QWidget {
    Q_OBJECT

public:
    /// `name` starts the object names of its parts. The box shows that many lines.
    FormulaField(const Session& session, const QString& name, int lines);

    void setFormula(const std::string& text, ScalarType type);
    std::string text() const;
    ScalarType type() const;
    /// Nothing while the text does not parse.
    const std::optional<Formula>& formula() const { return m_formula; }

Q_SIGNALS:
    void changed();
    void submitted();

private:
    void parse();
    void markMistake(const FormulaError& error);

    CodeEdit* m_edit;
    QComboBox* m_type;
    bool m_isTypeChosen = false; ///< Until it is, the type follows the text.
    QLabel* m_remark;
    QPushButton* m_mend;
    std::optional<Formula> m_formula;
    QTextCursor m_mistake;
    QString m_replacement;
};

} // namespace ulpscope::ui
