#pragma once

#include "core/measuring/runner/own_formula.h"
#include "ui/state/session.h"

#include <QWidget>

class QGridLayout;
class QLineEdit;

namespace ulpscope::ui {

class FormulaField;

/// A formula, and a value for each of its inputs.
class PointForm : public QWidget {
    Q_OBJECT

public:
    PointForm(const Session& session, const QString& name);

    void setPoint(const InputPoint& point);
    /// Takes its fixed values too.
    void setFormula(const OwnFormula& own);
    /// Several values with a comma and a space between make a vector. Throws InputError.
    InputPoint point() const;
    /// Whether nothing has been changed since setPoint().
    bool isAsSet() const { return m_asSet.has_value(); }
    const std::vector<std::string>& inputNames() const { return m_names; }

Q_SIGNALS:
    void inputsChanged();
    void submitted();

private:
    void makeFields();
    /// Keeps the fields, since Enter in one of them may be what led here.
    void showValues();

    QString m_name;
    FormulaField* m_field;
    QGridLayout* m_grid;
    std::vector<std::string> m_names;
    std::vector<QLineEdit*> m_fields;        ///< One for each name.
    std::map<std::string, QString> m_values; ///< By name, so that they outlast a half-typed formula.
    /// A point from a run holds bits, which would be taken for decimals if they were read back from the fields.
    std::optional<InputPoint> m_asSet;
};

} // namespace ulpscope::ui
