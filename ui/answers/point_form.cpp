#include "ui/answers/point_form.h"

#include "ui/formula/formula_field.h"
#include "ui/widgets/look.h"
#include "ui/widgets/text.h"

#include <QGridLayout>
#include <QLabel>
#include <QLineEdit>

namespace ulpscope::ui {
namespace {

constexpr int perRow = 4;

} // namespace

PointForm::PointForm(const Session& session, const QString& name)
    : m_name(name), m_field(new FormulaField(session, name, 2)), m_grid(new QGridLayout)
{
    auto* layout = new QVBoxLayout(this);
    layout->setContentsMargins({});
    layout->setSpacing(4);
    layout->addWidget(m_field);
    layout->addLayout(m_grid);
    setFocusProxy(m_field);
    connect(m_field, &FormulaField::submitted, this, &PointForm::submitted);
    connect(m_field, &FormulaField::changed, this, [this] {
        m_asSet.reset();
        if (!m_field->formula()) {
            return;
        }
        std::vector<std::string> names;
        std::ranges::transform(m_field->formula()->inputs, std::back_inserter(names), &Port::name);
        if (std::exchange(m_names, names) != names) {
            makeFields();
            Q_EMIT inputsChanged();
        }
    });
}

void PointForm::setPoint(const InputPoint& point)
{
    for (const std::string& assignment : point.assignments()) {
        const std::size_t equals = assignment.rfind('=');
        m_values[assignment.substr(0, equals)] = qt(assignment.substr(equals + 1)).replace(",", ", ");
    }
    m_field->setFormula(point.formula.text, point.formula.type);
    showValues();
    m_asSet = point;
}

void PointForm::setFormula(const OwnFormula& own)
{
    for (const auto& [input, range] : own.ranges) {
        if (range != OwnFormula::everyValue && range.find(':') == std::string::npos) {
            m_values[input] = qt(range);
        }
    }
    m_field->setFormula(own.text, own.type);
    showValues();
}

void PointForm::makeFields()
{
    constexpr qsizetype longestName = 16;
    while (const std::unique_ptr<QLayoutItem> item{m_grid->takeAt(0)}) {
        delete item->widget();
    }
    m_fields.clear();
    for (int place = 0; const std::string& name : m_names) {
        QLineEdit* value = m_fields.emplace_back(new QLineEdit);
        value->setObjectName(m_name + " " + qt(name));
        value->setAccessibleName(tr("Value of %1").arg(qt(name)));
        value->setPlaceholderText(tr("a value"));
        value->setToolTip(
            tr("A decimal, a hex float, inf, nan or raw bits. For a vector, one for each lane, as in: 1, 2.5"));
        const auto [row, column] = std::div(place++, perRow);
        QLabel* label = plainLabel(shortened(qt(name), longestName) + " =");
        label->setContentsMargins(column == 0 ? 0 : 10, 0, 0, 0);
        m_grid->addWidget(label, row, 2 * column, Qt::AlignRight);
        m_grid->addWidget(value, row, 2 * column + 1);
        connect(value, &QLineEdit::returnPressed, this, &PointForm::submitted);
        connect(value, &QLineEdit::textChanged, this, [this, name](const QString& text) {
            m_values[name] = text;
            m_asSet.reset();
        });
    }
    showValues();
}

void PointForm::showValues()
{
    for (std::size_t input = 0; input < m_names.size(); ++input) {
        if (const QString text = m_values[m_names[input]]; m_fields[input]->text() != text) {
            m_fields[input]->setText(text);
            m_fields[input]->setCursorPosition(0);
        }
    }
    const bool hasLanes =
        std::ranges::any_of(m_names, [&](const std::string& name) { return m_values[name].contains(','); });
    for (int column = 0; column < perRow; ++column) {
        m_grid->setColumnStretch(2 * column + 1, column < std::ssize(m_names) || !hasLanes ? 1 : 0);
    }
}

InputPoint PointForm::point() const
{
    if (m_asSet) {
        return *m_asSet;
    }
    if (!m_field->formula()) {
        throw InputError(m_field->text().empty() ? "Type a formula first." : "Mend the formula first.");
    }
    std::vector<std::string> assignments;
    Width width(1);
    for (const std::string& name : m_names) {
        const QString value = m_values.at(name).trimmed();
        if (value.isEmpty()) {
            throw InputError("Give " + name + " a value.");
        }
        // 1,5 is far more likely a decimal comma than two lanes, so lanes need a space after theirs.
        const Width lanes(static_cast<unsigned>(value.count(", ") + 1));
        width = std::ranges::count(allWidths, lanes) > 0 ? std::max(width, lanes) : width;
        assignments.push_back(name + "=" + value.toStdString());
    }
    return InputPoint::parse(*m_field->formula(), width, assignments);
}

} // namespace ulpscope::ui
